package dev.serac.shell;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 'a;b', \"c;d\", `e;f`",
        "SELECT 'it\\'s; fine', 'two\nlines;'",
        "SELECT r'\\', 1",
        "SELECT 1 -- it's; no end\n+ 2",
        "SELECT /* outer /* inner; */ it's; */ 1",
        "SELECT /*+ REPARTITION(2) */ '--', '/*'",
        "SELECT '😀;', `名;前`"
      })
  void onlyABareSemicolonEndsAStatement(String statement) {
    assertThat(Script.of(statement + "; SELECT 'x';").statements())
        .containsExactly(statement, "SELECT 'x'");
  }

  @Test
  void commentsAndEmptyStatementsAreSkipped() {
    assertThat(Script.of("-- first\n;; /* second */ SELECT 1;\r\n-- last").all())
        .containsExactly("SELECT 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT 2", "SELECT 'a; b;", "SELECT `a;", "/* open; SELECT 2;"})
  void whatIsLeftOpenIsUnfinished(String tail) {
    Script script = Script.of("SELECT 1; " + tail);
    assertThat(script.unfinished()).isEqualTo(tail);
    assertThat(script.all()).containsExactly("SELECT 1", tail);
  }
}

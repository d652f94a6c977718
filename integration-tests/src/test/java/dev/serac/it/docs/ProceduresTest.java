package dev.serac.it.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import dev.serac.sql.procedure.Procedure;
import dev.serac.sql.procedure.Procedures;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Holds the manual to the procedures, their parameters, their results and their options. */
class ProceduresTest extends SparkTest {
  private static final Page PAGE = Page.named("docs/procedures.md");
  private static final List<String> QUOTED =
      Page.codeIn(PAGE.prose() + Page.named("docs/streaming.md").prose());
  private static final List<Procedure> ALL =
      Procedures.names().stream().flatMap(name -> Procedures.find(name).stream()).toList();

  private static String signature(Procedure procedure) {
    return procedure.parameters().stream()
        .map(parameter -> parameter.isRequired() ? parameter.name() : "[" + parameter.name() + "]")
        .collect(Collectors.joining(", ", procedure.name() + "(", ")"));
  }

  @Test
  void theSignaturesAreThoseOfTheCode() {
    assertThat(QUOTED)
        .filteredOn(text -> text.matches("\\w+\\((source_)?table\\b.*\\)"))
        .containsExactlyInAnyOrderElementsOf(ALL.stream().map(ProceduresTest::signature).toList());
  }

  @Test
  void everyResultColumnIsNamed() {
    for (Procedure procedure : ALL) {
      assertThat(QUOTED)
          .as(procedure.name())
          .contains(StructType.fromDDL(procedure.columnsFor(procedure.parameters())).names());
    }
  }

  @Test
  void theOptionsOfCompactionAreThoseThatItTakes() {
    String table = createTable("id INT");
    List<String> documented =
        PAGE.column("Option").stream()
            .flatMap(cell -> Page.codeIn(cell).stream())
            .sorted()
            .toList();

    assertThatThrownBy(
            () ->
                sql(
                    "CALL serac.system.rewrite_data_files('%s', options => map('typo', '1'))",
                    table))
        .hasMessageContaining("The options are " + documented);
  }
}

package dev.serac.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MovedStorageTest {
  private static final Storage LOCAL = new LocalStorage();

  private static Storage moved(String from, String to) {
    return MovedStorage.of(LOCAL, new Settings(Map.of("moved-from", from, "moved-to", to)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "s3://bucket/t | s3a://bucket/t/data/a b%20.orc | /new/data/a b%20.orc",
        "/old/t/ , /other | file:///old/t/x | /new/x",
        "/old,/old/t | /old/t/x | /new/x",
        "t | ./t/x | /new/x",
        "/old | /new/x | /new/x"
      })
  void mapsTheLongestOldFolder(String from, String recorded, String expected) {
    assertThat(moved(from, "/new/").resolve(recorded)).isEqualTo(expected);
  }

  @Test
  void neverOpensAPathAsItStands() {
    assertThatThrownBy(() -> moved("/old/t", "/new").open("/old/t2/x", 1))
        .hasMessageContainingAll("/old/t2/x", "moved-from");
  }

  @Test
  void takesLengthsFromTheStorage(@TempDir Path folder) {
    LOCAL.write(folder + "/x", new byte[] {1, 2, 3});
    assertThat(moved("/old", folder.toString()).readAll("/old/x", 99)).containsExactly(1, 2, 3);
  }

  @Test
  void changesNothing() {
    assertThatThrownBy(() -> moved("/old", "/new").delete(List.of("/old/x")))
        .hasMessageContaining("can only be read");
  }

  @Test
  void needsBothOptions() {
    assertThatThrownBy(() -> moved("/old", " ")).hasMessageContaining("Set both");
  }
}

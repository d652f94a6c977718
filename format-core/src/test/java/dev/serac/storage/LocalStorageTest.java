package dev.serac.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.SeracException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest {
  private final Storage storage = new LocalStorage();
  @TempDir private Path folder;

  @Test
  void exactlyOneRacerPublishes() {
    String path = folder + "/v1.json";
    List<Integer> winners =
        IntStream.range(0, 16)
            .parallel()
            .filter(i -> storage.publish(path, new byte[] {(byte) i}))
            .boxed()
            .toList();
    assertThat(winners).hasSize(1);
    assertThat(storage.readAll(path, Storage.UNKNOWN_LENGTH)).containsExactly(winners.get(0));
    assertThat(storage.list(folder.toString()))
        .extracting(FileInfo::name)
        .containsExactly("v1.json");
  }

  @Test
  void anUnfinishedFileIsDiscarded() {
    try (OutputFile file = storage.create(folder + "/a/b")) {
      file.write(7);
    }
    assertThat(folder.resolve("a")).isEmptyDirectory();
  }

  @Test
  void uriSpellingsNameOneFileAndEscapesStayText() {
    storage.write("file://" + folder + "/a%20b c", new byte[] {1});
    assertThat(folder.resolve("a%20b c")).exists();
    assertThat(storage.readAll("file:" + folder + "/a%20b c", 1)).containsExactly(1);
  }

  @Test
  void aRangePastTheEndNamesTheFile() {
    String path = folder + "/short";
    storage.write(path, new byte[4]);
    try (InputFile file = storage.open(path, 4)) {
      assertThatThrownBy(() -> file.read(2, Integer.MAX_VALUE))
          .hasMessageContainingAll(path, "truncated");
    }
  }

  @Test
  void aPathThatTheDiskCannotHoldIsNamed() {
    assertThatThrownBy(() -> storage.open(folder + "/a\0b", 1))
        .isInstanceOf(SeracException.class)
        .hasMessageContaining(folder.toString());
  }
}

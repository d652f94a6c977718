package dev.serac.servers.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.serac.error.SeracException;
import dev.serac.loopback.Program;
import dev.serac.servers.Servers;
import dev.serac.settings.Settings;
import dev.serac.storage.FileInfo;
import dev.serac.storage.InputFile;
import dev.serac.storage.OutputFile;
import dev.serac.storage.RoutedStorage;
import dev.serac.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every remote storage must do. */
abstract class StorageContract {
  final Storage storage;
  final String folder;

  StorageContract(Map<String, String> settings, String root) {
    this.storage = open(settings, Map.of());
    this.folder = root + "/" + Servers.newName();
  }

  static Storage open(Map<String, String> settings, Map<String, String> overrides) {
    return RoutedStorage.of(new Settings(settings).with(overrides), Servers.HADOOP);
  }

  static byte[] randomBytes(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  @Test
  void readsBackWhatItWroteWithOrWithoutTheLength() {
    for (int length : new int[] {0, 1, 3_000_000}) {
      String path = folder + "/" + length;
      byte[] content = randomBytes(length);
      try (OutputFile file = storage.create(path)) {
        file.write(content);
        assertThat(file.finish()).isEqualTo(length);
      }
      assertThat(storage.readAll(path, length)).isEqualTo(content);
      assertThat(storage.readAll(path, Storage.UNKNOWN_LENGTH)).isEqualTo(content);
      try (InputFile file = storage.open(path, Storage.UNKNOWN_LENGTH)) {
        file.prefetch(List.of(new InputFile.Range(0, length)));
        assertThat(file.readAll()).isEqualTo(content);
      }
    }
  }

  @Test
  void namesStayTextAndListAsTheyWereWritten() {
    List<String> paths =
        List.of(folder + "/a b/c+d%20e", folder + "/p=é%2F日本/x?y#z&", folder + "/top");
    paths.forEach(path -> storage.write(path, new byte[3]));
    storage.write(folder + "x/sibling", new byte[1]);

    List<String> walked = new ArrayList<>();
    storage.walk(folder, file -> walked.add(file.path()));
    assertThat(walked).containsExactlyInAnyOrderElementsOf(paths);
    assertThat(storage.list(folder))
        .extracting(FileInfo::name, FileInfo::folder)
        .containsExactlyInAnyOrder(
            tuple("a b", true), tuple("p=é%2F日本", true), tuple("top", false));
    assertThat(paths).allSatisfy(path -> assertThat(storage.readAll(path, 3)).hasSize(3));

    storage.delete(paths);
    assertThat(paths).noneMatch(storage::isFile);
  }

  @Test
  void anEmptyFolderExistsUntilItIsDeleted() {
    assertThat(storage.stat(folder)).isEmpty();
    assertThat(storage.list(folder)).isEmpty();
    storage.createFolder(folder);
    assertThat(storage.stat(folder).orElseThrow().folder()).isTrue();
    assertThat(storage.list(folder)).isEmpty();
    storage.delete(List.of(folder + "/", folder + "-never-existed"));
    assertThat(storage.stat(folder)).isEmpty();
  }

  @Test
  void aFileClosedBeforeItIsFinishedDoesNotExist() {
    try (OutputFile file = storage.create(folder + "/abandoned")) {
      file.write(new byte[100]);
    }
    assertThat(storage.isFile(folder + "/abandoned")).isFalse();
  }

  @Test
  void anInterruptedWriteIsNeverReportedAsFinished() {
    OutputFile file = storage.create(folder + "/interrupted");
    file.write(new byte[100]);
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(file::finish).isInstanceOf(SeracException.class);
    } finally {
      Thread.interrupted();
    }
  }

  @Test
  void aMissingOrShortFileIsNamed() {
    assertThatThrownBy(() -> storage.readAll(folder + "/missing", 10))
        .hasMessageContaining(folder + "/missing")
        .hasFieldOrPropertyWithValue("kind", SeracException.Kind.NOT_FOUND);
    storage.write(folder + "/short", new byte[5]);
    assertThatThrownBy(() -> storage.readAll(folder + "/short", 10))
        .hasMessageContaining(folder + "/short is truncated");
  }

  @Test
  void exactlyOneOfManyPublishersWins() throws Exception {
    String path = folder + "/v1.metadata.json";
    List<Callable<Boolean>> publishers =
        IntStream.range(0, 8)
            .<Callable<Boolean>>mapToObj(id -> () -> storage.publish(path, new byte[] {(byte) id}))
            .toList();
    List<Boolean> won = new ArrayList<>();
    for (Future<Boolean> outcome : Program.THREADS.invokeAll(publishers)) {
      won.add(outcome.get());
    }

    assertThat(won).containsOnlyOnce(true);
    assertThat(storage.readAll(path, 1)).containsExactly(won.indexOf(true));
    assertThat(storage.list(folder)).extracting(FileInfo::path).containsExactly(path);
  }
}

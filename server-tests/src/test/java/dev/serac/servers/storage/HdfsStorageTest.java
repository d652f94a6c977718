package dev.serac.servers.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.servers.Servers;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("external")
class HdfsStorageTest extends StorageContract {
  HdfsStorageTest() {
    super(Map.of(), Servers.hdfs());
  }

  /** Two attempts of a task write one path, and Spark interrupts the slower. */
  @Test
  void anInterruptedOverwriteLeavesTheFileWhole() {
    String path = folder + "/file";
    storage.overwrite(path, new byte[] {1});
    storage.overwrite(path, new byte[] {2, 2});

    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> storage.overwrite(path, new byte[] {3})).hasMessageContaining(path);
    Thread.interrupted();

    assertThat(storage.readAll(path, 2)).containsExactly(2, 2);
  }

  @Test
  void aPathWithoutASchemeFollowsTheDefaultFileSystem() {
    String plain = folder.substring(Servers.hdfs().length()) + "/file";
    open(Map.of("hadoop.fs.defaultFS", Servers.hdfs()), Map.of()).write(plain, new byte[2]);

    assertThat(storage.isFile(folder + "/file")).isTrue();
    assertThat(storage.isFile(plain)).isFalse();
  }
}

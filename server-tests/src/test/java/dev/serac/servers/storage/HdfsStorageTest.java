package dev.serac.servers.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.servers.Servers;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("external")
class HdfsStorageTest extends StorageContract {
  HdfsStorageTest() {
    super(Map.of(), Servers.hdfs());
  }

  @Test
  void aPathWithoutASchemeFollowsTheDefaultFileSystem() {
    String plain = folder.substring(Servers.hdfs().length()) + "/file";
    open(Map.of("hadoop.fs.defaultFS", Servers.hdfs()), Map.of()).write(plain, new byte[2]);

    assertThat(storage.isFile(folder + "/file")).isTrue();
    assertThat(storage.isFile(plain)).isFalse();
  }
}

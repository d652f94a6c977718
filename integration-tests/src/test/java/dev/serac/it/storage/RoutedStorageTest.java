package dev.serac.it.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.settings.Settings;
import dev.serac.storage.RoutedStorage;
import dev.serac.storage.Storage;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.serializer.SerializerInstance;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.reflect.ClassTag;

/** This module has Spark's serializers, and no AWS SDK. */
class RoutedStorageTest {
  private static final Configuration HADOOP = new Configuration();

  private static RoutedStorage open(Map<String, String> settings) {
    return RoutedStorage.of(new Settings(settings), HADOOP);
  }

  @Test
  void travelsSmallUnderBothSerializers() {
    Configuration application = new Configuration(HADOOP);
    application.set("fs.s3a.access.key", "shared");
    application.set("io.file.buffer.size", "123");
    Settings catalog = new Settings(Map.of("hadoop.fs.s3a.access.key", "own", "s3.acl", "private"));
    ClassTag<RoutedStorage> type = ClassTag.apply(RoutedStorage.class);

    for (Serializer serializer :
        List.of(new JavaSerializer(new SparkConf()), new KryoSerializer(new SparkConf()))) {
      SerializerInstance wire = serializer.newInstance();
      ByteBuffer bytes = wire.serialize(RoutedStorage.of(catalog, application), type);
      assertThat(bytes.remaining()).isLessThan(1500);

      Configuration arrived = wire.deserialize(bytes, type).hadoopConfiguration();
      assertThat(arrived.get("fs.s3a.access.key")).isEqualTo("own");
      assertThat(arrived.get("io.file.buffer.size")).isEqualTo("123");
    }
  }

  @Test
  void withoutTheSdkOnlyS3PathsFailAndNameTheRemedy(@TempDir Path folder) {
    Storage storage = open(Map.of("io-impl", "org.apache.iceberg.aws.s3.S3FileIO"));
    storage.write("FILE://localhost" + folder + "/f", new byte[3]);

    assertThat(folder.resolve("f")).hasSize(3);
    assertThatThrownBy(() -> storage.readAll("s3://bucket/key", 1))
        .hasMessageContainingAll("s3://bucket/key", "iceberg-aws-bundle");
    assertThatThrownBy(() -> open(Map.of()).readAll("s3://bucket/key", 1))
        .hasMessageContainingAll("s3://bucket/key", "no file system", "S3FileIO");
  }

  @Test
  void aFileSystemWithNoAtomicPublishIsRefusedUnlessThereIsOneWriter(@TempDir Path folder) {
    // Hadoop's local file system, whose rename overwrites, under another scheme.
    Map<String, String> plain = Map.of("hadoop.fs.plain.impl", PlainFileSystem.class.getName());
    String path = "plain:" + folder + "/v1.metadata.json";

    assertThatThrownBy(() -> open(plain).publish(path, new byte[1]))
        .hasMessageContainingAll(path, "single-writer=true");
    assertThat(folder).isEmptyDirectory();

    Storage alone = open(new Settings(plain).with(Map.of("single-writer", "true")).values());
    assertThat(alone.publish(path, new byte[1])).isTrue();
    assertThat(alone.publish(path, new byte[2])).isFalse();
    assertThat(folder.resolve("v1.metadata.json")).hasSize(1);
  }

  static final class PlainFileSystem extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("plain:///");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "s3.remote-signing-enabled, true",
    "s3.access-grants.enabled, TRUE",
    "gcs.oauth2.token, hunter2",
    "adls.sas-token.account, hunter2",
    "io-impl, com.example.OwnFileIO"
  })
  void aSettingThatCannotBeHonouredIsRefusedByName(String key, String value) {
    assertThatThrownBy(() -> open(Map.of(key, value)))
        .hasMessageContaining(key)
        .hasMessageNotContaining("hunter2");
  }
}

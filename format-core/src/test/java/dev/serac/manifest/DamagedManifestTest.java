package dev.serac.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.SeracException;
import dev.serac.metadata.Snapshot;
import dev.serac.scan.Scan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedManifestTest {
  private static final int SYNC_MARKER = 16;

  @TempDir Path folder;
  private Scan scan;
  private Path list;
  private List<Path> manifests;

  @BeforeEach
  void writeTable() {
    ApacheTable apache = RandomHistory.write(folder, 2, 3, 5);
    Snapshot snapshot = apache.metadata().currentSnapshot().orElseThrow();
    scan = apache.scan().filter(apache.column("id").atLeast(0L));
    list = Path.of(snapshot.manifestList());
    List<ManifestFile> live =
        apache.manifests().list(snapshot).stream().filter(ManifestFile::mayHaveLiveFiles).toList();
    manifests = List.of(Path.of(live.get(0).path()), Path.of(live.get(live.size() - 1).path()));
  }

  private static void replace(Path file, byte[] content) throws IOException {
    Files.write(file, content);
    Manifests.clearCache();
  }

  private static int headerLength(byte[] file) {
    int end = SYNC_MARKER;
    while (!Arrays.equals(
        file, end - SYNC_MARKER, end, file, file.length - SYNC_MARKER, file.length)) {
      end++;
    }
    return end;
  }

  @Test
  void aTruncatedFileIsNamedAndRestoringItMendsTheTable() throws IOException {
    List<String> expected = Descriptions.of(scan.plan());
    for (Path file : List.of(list, manifests.get(0), manifests.get(1))) {
      byte[] whole = Files.readAllBytes(file);
      int header = headerLength(whole);
      for (int length :
          List.of(
              0, 3, header / 2, header, header + 1, whole.length - SYNC_MARKER, whole.length - 1)) {
        replace(file, Arrays.copyOf(whole, length));
        assertThatThrownBy(scan::plan)
            .isInstanceOf(SeracException.class)
            .hasMessageContaining(file.toString());
      }
      Files.write(file, whole);
      assertThat(Descriptions.of(scan.plan())).isEqualTo(expected);
    }
  }

  @Test
  void anotherKindOfAvroFileIsNamed() throws IOException {
    byte[] manifest = Files.readAllBytes(manifests.get(0));
    replace(manifests.get(0), Files.readAllBytes(list));
    assertThatThrownBy(scan::plan)
        .hasMessageContaining(manifests.get(0) + " is truncated or corrupt");

    replace(list, manifest);
    assertThatThrownBy(scan::plan).hasMessageContainingAll(list.toString(), "no manifest_path");
  }

  /** Avro has no checksum, so some damage goes unseen. What is seen must be reported as ours. */
  @Test
  void randomDamageNeverCrashesTheDecoder() throws IOException {
    Random random = new Random(1);
    int refused = 0;
    for (Path file : List.of(list, manifests.get(0), manifests.get(1))) {
      byte[] whole = uncompressed(file);
      int header = headerLength(whole);
      for (int round = 0; round < 250; round++) {
        byte[] damaged = whole.clone();
        int from = round % 5 == 0 ? 0 : header;
        int at = from + random.nextInt(whole.length - from);
        Arrays.fill(
            damaged,
            at,
            Math.min(whole.length, at + 1 + random.nextInt(2) * 4),
            (byte) random.nextInt());
        replace(file, damaged);
        try {
          scan.plan();
        } catch (SeracException e) {
          // A damaged path in the list blames the file that it now names.
          assertThat(e.getMessage()).contains(file.equals(list) ? "/" : folder.toString());
          refused++;
        }
      }
      replace(file, whole);
    }
    assertThat(refused).isGreaterThan(200);
  }

  private byte[] uncompressed(Path file) throws IOException {
    Path copy = folder.resolve("uncompressed");
    try (DataFileReader<Object> reader =
            new DataFileReader<>(file.toFile(), new GenericDatumReader<>());
        DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.setCodec(CodecFactory.nullCodec()).create(reader.getSchema(), copy.toFile());
      writer.appendAllFrom(reader, true);
    }
    return Files.readAllBytes(copy);
  }
}

package dev.serac.deletes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.storage.InputFile;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Files;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinCompressionCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PuffinTest {
  private static final Storage STORAGE = new LocalStorage();
  private static final byte[] CONTENT = {1, 2, 3};

  @Test
  void apacheIcebergReadsTheFooter(@TempDir Path folder) throws IOException {
    String path = folder.resolve("ours.puffin").toString();
    PuffinWriter.Lengths lengths;
    try (PuffinWriter writer = new PuffinWriter(STORAGE.create(path))) {
      writer.add("sketch", List.of(4), 77, 5, Map.of("ndv", "3"), CONTENT);
      writer.addDeletionVector("data.parquet", Positions.of(1, 2));
      lengths = writer.finish();
    }
    try (var reader =
        Puffin.read(Files.localInput(path))
            .withFileSize(lengths.file())
            .withFooterSize(lengths.footer())
            .build()) {
      List<BlobMetadata> blobs = reader.fileMetadata().blobs();
      assertThat(blobs)
          .extracting(BlobMetadata::properties)
          .containsExactly(
              Map.of("ndv", "3"),
              Map.of("referenced-data-file", "data.parquet", "cardinality", "2"));
      assertThat(reader.readAll(blobs.subList(0, 1)).iterator().next().second())
          .isEqualTo(ByteBuffer.wrap(CONTENT));
    }
  }

  @Test
  void readsApacheIcebergsCompressedBlobs(@TempDir Path folder) throws IOException {
    String path = folder.resolve("theirs.puffin").toString();
    try (var writer =
        Puffin.write(Files.localOutput(path)).compressBlobs(PuffinCompressionCodec.ZSTD).build()) {
      writer.add(new Blob("sketch", List.of(4), 77, 5, ByteBuffer.wrap(CONTENT)));
    }
    try (InputFile file = STORAGE.open(path, Storage.UNKNOWN_LENGTH)) {
      PuffinBlob blob = PuffinReader.blobs(file).get(0);
      assertThat(blob.snapshotId()).isEqualTo(77);
      assertThat(PuffinReader.content(file, blob)).isEqualTo(CONTENT);
    }
  }

  @Test
  void aVectorHoldsPositionsBeyondThirtyTwoBits() {
    long edge = 1L << 32;
    Positions set = Positions.of(5, edge - 1, edge, 9 * edge + 3);
    Positions decoded = Positions.fromBlob(set.toBlob());
    List<Long> found = new ArrayList<>();
    decoded.forEach(6, Long.MAX_VALUE, found::add);
    assertThat(found).containsExactly(edge - 1, edge, 9 * edge + 3);

    boolean[] flags = new boolean[4];
    decoded.mark(new long[] {edge - 2, edge - 1, edge, edge + 1}, 4, flags);
    assertThat(flags).containsExactly(false, true, true, false);
  }
}

package dev.serac.deletes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.schema.Json;
import dev.serac.schema.ReservedFields;
import dev.serac.storage.OutputFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes blobs to a Puffin file, uncompressed. Closing it before {@link #finish} discards it. */
public final class PuffinWriter implements AutoCloseable {
  /** {@code PFA1}, read as a little-endian number. */
  static final int MAGIC = 0x31414650;

  /** The payload's length, the flags and the magic number. */
  static final int TRAILER_BYTES = 3 * Integer.BYTES;

  /** A deletion vector is written before its commit is known. */
  private static final long NOT_COMMITTED = -1;

  private final OutputFile file;
  private final List<PuffinBlob> blobs = new ArrayList<>();

  /** A finished file's lengths, as table metadata records them. */
  public record Lengths(long file, long footer) {}

  /** Starts a file, which this writer then owns. */
  public PuffinWriter(OutputFile file) {
    this.file = file;
    writeInts(MAGIC);
  }

  public PuffinBlob add(
      String type,
      List<Integer> fields,
      long snapshotId,
      long sequenceNumber,
      Map<String, String> properties,
      byte[] content) {
    PuffinBlob blob =
        new PuffinBlob(
            type,
            fields,
            snapshotId,
            sequenceNumber,
            file.position(),
            content.length,
            null,
            properties);
    file.write(content);
    blobs.add(blob);
    return blob;
  }

  public PuffinBlob addDeletionVector(String dataFile, Positions dead) {
    return add(
        "deletion-vector-v1",
        List.of(ReservedFields.POSITION.id()),
        NOT_COMMITTED,
        NOT_COMMITTED,
        Map.of("referenced-data-file", dataFile, "cardinality", Long.toString(dead.count())),
        dead.toBlob());
  }

  public Lengths finish() {
    ObjectNode metadata = Json.object();
    metadata.set("blobs", Json.array(blobs, PuffinBlob::toJson));
    metadata.putObject("properties").put("created-by", "Serac");
    byte[] payload = metadata.toString().getBytes(UTF_8);
    long footerOffset = file.position();
    writeInts(MAGIC);
    file.write(payload);
    writeInts(payload.length, 0, MAGIC);
    long length = file.finish();
    return new Lengths(length, length - footerOffset);
  }

  private void writeInts(int... values) {
    byte[] bytes = new byte[values.length * Integer.BYTES];
    ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(values);
    file.write(bytes);
  }

  @Override
  public void close() {
    file.close();
  }
}

package dev.serac.error;

import java.io.IOException;
import java.io.InputStream;

/**
 * How much a file or reply may make this JVM hold, whatever its lengths and counts claim. Each
 * limit is a share of the heap, up to a ceiling, and is checked before the memory is taken.
 */
public enum Limit {
  JSON_BYTES(
      "bytes of JSON",
      1 << 30,
      8,
      "shrink it with the engine that wrote it, as by expiring snapshots"),

  FOOTER_BYTES(
      "bytes in a header, footer or index", 1 << 30, 16, "rewrite it as several smaller files"),

  /** Each becomes an object of about a hundred bytes. */
  ITEMS(
      "items in a JSON document, schema, footer or index",
      1 << 26,
      256,
      "rewrite it with fewer columns, row groups or versions"),

  /** Readers hold up to three copies: stored, decompressed and decoded. */
  BLOCK_BYTES(
      "bytes in one page, block, stream, value, manifest or manifest list",
      Integer.MAX_VALUE - 64,
      4,
      "rewrite it in smaller pieces"),

  /** Runs and nulls take no room in a file, but a value and its levels take some 30 bytes here. */
  VALUES(
      "values in one page, dictionary, block or batch",
      1 << 28,
      64,
      "rewrite it in smaller pieces");

  private final String unit;
  private final int max;
  private final String remedy;

  Limit(String unit, int ceiling, int heapDivisor, String remedy) {
    this.unit = unit;
    this.max = (int) Math.min(ceiling, Runtime.getRuntime().maxMemory() / heapDivisor);
    this.remedy =
        max < ceiling
            ? "give the JVM at least " + heapDivisor + " bytes of heap for each, or " + remedy
            : remedy;
  }

  public int max() {
    return max;
  }

  /** Refuses a larger amount, with an error that {@link SeracException#inFile} completes. */
  public void check(long amount) {
    if (amount > max) {
      throw exceeded(amount);
    }
  }

  /** Refuses a larger amount, naming the file. */
  public void check(String path, long amount) {
    if (amount > max) {
      throw SeracException.inFile(path, exceeded(amount));
    }
  }

  private SeracException exceeded(long amount) {
    return SeracException.unsupported(
        "it has %d or more %s, and the limit is %d. Restore it if it is damaged; otherwise %s.",
        amount, unit, max, remedy);
  }

  /** All that a stream holds, such as one that decompresses. It is closed afterwards. */
  public byte[] readAll(InputStream stream) throws IOException {
    try (stream) {
      byte[] bytes = stream.readNBytes(max);
      check(bytes.length + (stream.read() < 0 ? 0L : 1L));
      return bytes;
    }
  }
}

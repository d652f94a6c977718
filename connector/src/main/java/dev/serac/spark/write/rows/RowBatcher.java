package dev.serac.spark.write.rows;

import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Gathers rows into batches. Each row is copied once, whole, in Spark's binary form; columns are
 * then picked out in tight loops while the rows are still in the processor's cache, and strings
 * stay where they are.
 */
public final class RowBatcher {
  private static final int MAX_ROWS = 1024;
  private static final int MAX_BYTES = 8 << 20;

  private final org.apache.spark.sql.types.StructType rowType;
  private final StructDecoder decoder;
  private final int[] starts = new int[MAX_ROWS];
  private @Nullable UnsafeProjection projection;
  private byte[] buffer = new byte[0];
  private int size;
  private int count;

  /**
   * Matches the rows' fields to the batches' by name, at every depth. A field that the rows lack
   * takes its default, and one that the batches lack, or cannot hold exactly, is refused.
   */
  public RowBatcher(org.apache.spark.sql.types.StructType rowType, StructType batchType) {
    this.rowType = rowType;
    this.decoder = new StructDecoder(rowType, batchType, "");
  }

  /** Refuses now what the constructor would. */
  public static void check(org.apache.spark.sql.types.StructType rowType, StructType batchType) {
    Decoder.of(rowType, batchType, "");
  }

  /** Copies a row, and returns whether it is time to {@link #drain}. */
  public boolean add(InternalRow row) {
    UnsafeRow binary = row instanceof UnsafeRow ready ? ready : project(row);
    int end = Math.addExact(size, binary.getSizeInBytes());
    if (end > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(end, buffer.length * 2));
    }
    binary.writeToMemory(buffer, Platform.BYTE_ARRAY_OFFSET + (long) size);
    starts[count++] = size;
    size = end;
    return count == MAX_ROWS || size >= MAX_BYTES;
  }

  /** The rows added since the last call, perhaps none. They are valid until another is added. */
  public Batch drain() {
    Batch batch = new Batch(count, decoder.decodeRows(buffer, starts, count));
    size = 0;
    count = 0;
    return batch;
  }

  private UnsafeRow project(InternalRow row) {
    if (projection == null) {
      // Told that a field is never null, the projection would turn a null there into a zero.
      projection = UnsafeProjection.create(rowType.asNullable());
    }
    return projection.apply(row);
  }
}

package dev.serac.spark.rowlevel;

import com.github.luben.zstd.Zstd;
import dev.serac.storage.Handoff;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/** Packs rows of any Spark type, in Spark's binary form, each after its length. */
final class RowChunks {
  private static final int CHUNK_BYTES = 32 << 20;
  private static final int FASTEST_LEVEL = -1;

  private final Handoff.Packer packer;
  private final List<Handoff> chunks = new ArrayList<>();
  private ByteBuffer pending = ByteBuffer.allocate(64 << 10);
  private long bytes;

  RowChunks(Handoff.Packer packer) {
    this.packer = packer;
  }

  void add(UnsafeRow row) {
    int length = Long.BYTES + row.getSizeInBytes();
    if (pending.remaining() < length) {
      pending =
          ByteBuffer.allocate(Math.max(2 * pending.capacity(), pending.position() + length))
              .put(pending.flip());
    }
    row.writeTo(pending.putLong(row.getSizeInBytes()));
    bytes += length;
    if (pending.position() >= CHUNK_BYTES) {
      finish();
    }
  }

  long bytes() {
    return bytes;
  }

  List<Handoff> finish() {
    if (pending.position() > 0) {
      chunks.add(
          packer.pack(
              Zstd.compress(Arrays.copyOf(pending.array(), pending.position()), FASTEST_LEVEL)));
      pending.clear();
    }
    return chunks;
  }

  static Iterator<InternalRow> read(byte[] chunk, int fields) {
    ByteBuffer rows =
        ByteBuffer.wrap(Zstd.decompress(chunk, Math.toIntExact(Zstd.decompressedSize(chunk))));
    UnsafeRow row = new UnsafeRow(fields);
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return rows.hasRemaining();
      }

      @Override
      public InternalRow next() {
        int length = (int) rows.getLong();
        row.pointTo(rows.array(), (long) Platform.BYTE_ARRAY_OFFSET + rows.position(), length);
        rows.position(rows.position() + length);
        return row;
      }
    };
  }
}

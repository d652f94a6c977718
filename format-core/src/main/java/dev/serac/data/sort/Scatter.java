package dev.serac.data.sort;

import dev.serac.data.read.TableRead;
import dev.serac.data.write.Grouping;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.scan.Split;
import dev.serac.schema.Schema;
import dev.serac.storage.Workers.Piece;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnCodec;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Deals the rows of a split out to their buckets, a bounded share at a time. */
final class Scatter {
  private static final long SHARE_BYTES = 32 << 20;

  private final Schema schema;
  private final Buckets buckets;
  private final BatchReader reader;
  private boolean exhausted;

  Scatter(TableRead read, Split split, Buckets buckets) {
    this.schema = Schema.of(read.projection());
    this.buckets = buckets;
    this.reader = read.open(split, new ReadCounters());
  }

  Iterator<Piece> pieces() {
    return Stream.generate(this::nextShare)
        .takeWhile(share -> share.size() > 0)
        .flatMap(share -> deal(share).stream())
        .iterator();
  }

  /** Closes the file on reaching its end or on failing. */
  private Batch nextShare() {
    StructColumn share = (StructColumn) Column.empty(schema.struct());
    if (exhausted) {
      return share.asBatch();
    }
    try {
      while (!exhausted && share.retainedBytes() < SHARE_BYTES) {
        exhausted = true;
        Batch batch = reader.next();
        if (batch != null) {
          share.appendAll(batch.asStruct());
          exhausted = false;
        }
      }
    } finally {
      if (exhausted) {
        reader.close();
      }
    }
    return share.asBatch();
  }

  private List<Piece> deal(Batch share) {
    Grouping grouping =
        Grouping.of(buckets.of(buckets.ordering().keysOf(share, schema)), share.size());
    Column all = share.asStruct();
    List<Piece> pieces = new ArrayList<>();
    grouping.forEach(
        (bucket, from, to) -> {
          byte[] content = ColumnCodec.toBytes(all, Arrays.copyOfRange(grouping.rows(), from, to));
          pieces.add(new Piece(buckets.taskOf(bucket), bucket, content));
        });
    return pieces;
  }
}

package dev.serac.data.change;

import dev.serac.data.read.TableRead;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.scan.change.FileChange;
import dev.serac.schema.Field;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.storage.Workers.Piece;
import dev.serac.vector.Batch;
import dev.serac.vector.LongColumn;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one task's splits, and sends each row's fingerprint and position to the bucket that its
 * equals go to. A piece holds longs: the commit's ordinal, 1 for inserts, and three for each row.
 */
final class Fingerprinter implements Iterator<Piece> {
  private static final int ROWS_PER_ROUND = 1 << 18;

  /** A split, its place among all of them, and the columns that make two of its rows the same. */
  record Source(int index, ChangeSplit part, List<Field> compared) implements Serializable {}

  private final TableRead read;
  private final Iterator<Source> sources;
  private final Fingerprints fingerprints;
  private final List<LongColumn> buckets;
  private final Deque<Piece> ready = new ArrayDeque<>();
  private @Nullable Open open;

  private record Open(Source source, BatchReader rows) {}

  Fingerprinter(TableRead read, List<Source> sources, int bucketCount, long seed) {
    this.read = read;
    this.sources = sources.iterator();
    this.fingerprints = new Fingerprints(seed);
    this.buckets = Stream.generate(LongColumn::new).limit(bucketCount).toList();
  }

  @Override
  public boolean hasNext() {
    while (ready.isEmpty() && (open != null || sources.hasNext())) {
      Open current = open == null ? open(sources.next()) : open;
      open = null;
      try {
        open = gather(current) ? current : null;
      } finally {
        if (open == null) {
          current.rows().close();
        }
      }
      flush(current.source());
    }
    return !ready.isEmpty();
  }

  @Override
  public Piece next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return ready.remove();
  }

  private Open open(Source source) {
    List<Field> fields = new ArrayList<>(source.compared());
    fields.add(ReservedFields.POSITION);
    ChangeRead rows = new ChangeRead(read.withProjection(new StructType(fields)));
    return new Open(source, rows.open(source.part(), new ReadCounters()));
  }

  /** Reads a round of rows, and says whether there may be more. */
  private boolean gather(Open current) {
    List<Field> compared = current.source().compared();
    for (int rows = 0; rows < ROWS_PER_ROUND; ) {
      Batch batch = current.rows().next();
      if (batch == null) {
        return false;
      }
      fingerprints.compute(batch, compared);
      long[] positions = ((LongColumn) batch.column(compared.size())).values();
      for (int row = 0; row < batch.size(); row++) {
        long high = fingerprints.high(row);
        LongColumn bucket = buckets.get((int) (((high >>> 32) * buckets.size()) >>> 32));
        bucket.append(high);
        bucket.append(fingerprints.low(row));
        bucket.append(positions[row]);
      }
      rows += batch.size();
    }
    return true;
  }

  private void flush(Source source) {
    FileChange change = source.part().change();
    for (int i = 0; i < buckets.size(); i++) {
      LongColumn bucket = buckets.get(i);
      if (bucket.size() > 0) {
        ByteBuffer content = ByteBuffer.allocate((bucket.size() + 2) * Long.BYTES);
        content.putLong(change.ordinal()).putLong(change.kind() == FileChange.Kind.INSERT ? 1 : 0);
        content.asLongBuffer().put(bucket.values(), 0, bucket.size());
        ready.add(new Piece(i, source.index(), content.array()));
        bucket.clear();
      }
    }
  }
}

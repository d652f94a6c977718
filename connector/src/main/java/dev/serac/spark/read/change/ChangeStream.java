package dev.serac.spark.read.change;

import dev.serac.scan.change.StreamOffset;
import dev.serac.spark.read.ScanSource;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.ReadAllAvailable;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table's new rows, or its change feed, as a source of Structured Streaming. */
public final class ChangeStream
    implements MicroBatchStream, SupportsTriggerAvailableNow, QueryScan {
  private final Follower follower;
  private final ChangeQuery wanted;

  private static final class SparkOffset extends Offset {
    private final StreamOffset offset;

    SparkOffset(StreamOffset offset) {
      this.offset = offset;
    }

    @Override
    public String json() {
      return offset.toJson();
    }
  }

  /** Takes the way to the table's latest version, and the source's folder in the checkpoint. */
  public ChangeStream(Supplier<ScanSource> latest, ChangeOptions options, String checkpoint) {
    this.follower = new Follower(latest, options, checkpoint);
    this.wanted = ChangeQuery.of(follower.source(), options);
  }

  private ChangeStream(Follower follower, ChangeQuery wanted) {
    this.follower = follower;
    this.wanted = wanted;
  }

  /** This stream with only some columns, and free to leave out rows that fail some predicates. */
  public ChangeStream narrow(StructType columns, Predicate... predicates) {
    return new ChangeStream(follower, wanted.select(columns).where(predicates));
  }

  @Override
  public ChangeQuery query() {
    return wanted.on(follower.source());
  }

  @Override
  public Offset initialOffset() {
    return new SparkOffset(follower.initial());
  }

  @Override
  public Offset deserializeOffset(String json) {
    return new SparkOffset(StreamOffset.parse(json.getBytes(StandardCharsets.UTF_8)));
  }

  /** Spark hands the limit back with each request, unless its trigger overrides it. */
  @Override
  public ReadLimit getDefaultReadLimit() {
    long files = wanted.options().maxFiles();
    long rows = wanted.options().maxRows();
    return files == Long.MAX_VALUE && rows == Long.MAX_VALUE
        ? ReadLimit.allAvailable()
        : ReadLimit.compositeLimit(
            new ReadLimit[] {
              ReadLimit.maxFiles((int) Math.min(files, Integer.MAX_VALUE)), ReadLimit.maxRows(rows)
            });
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    follower.pin();
  }

  @Override
  public Offset latestOffset() {
    throw new UnsupportedOperationException("Spark asks with a start and a limit.");
  }

  @Override
  public @Nullable Offset latestOffset(Offset start, ReadLimit limit) {
    StreamOffset next = follower.advance(unwrap(start), !(limit instanceof ReadAllAvailable));
    return next == null ? null : new SparkOffset(next);
  }

  @Override
  public InputPartition[] planInputPartitions(Offset start, Offset end) {
    ChangeQuery query = query();
    return query.partitions(follower.planner(query).plan(unwrap(start), unwrap(end)));
  }

  private static StreamOffset unwrap(Offset offset) {
    return ((SparkOffset) offset).offset;
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return query().readers();
  }

  @Override
  public void commit(Offset end) {}

  @Override
  public void stop() {}

  /** Spark credits the rows that a narrowed stream reads to the source that it equals. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ChangeStream that && follower == that.follower;
  }

  @Override
  public int hashCode() {
    return follower.hashCode();
  }

  @Override
  public String toString() {
    return description();
  }
}

package dev.serac.spark.read.change;

import dev.serac.error.SeracException;
import dev.serac.scan.change.CommitRange;
import dev.serac.scan.change.StreamOffset;
import dev.serac.scan.change.StreamPlanner;
import dev.serac.spark.read.ScanSource;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** A stream's view of its table, which moves on with each batch. Only its own thread uses it. */
final class Follower {
  private final Supplier<ScanSource> latest;
  private final ChangeOptions options;
  private final CommitRange start;
  private final StreamOffset initial;
  private ScanSource source;
  private boolean pinned;

  Follower(Supplier<ScanSource> latest, ChangeOptions options, String checkpoint) {
    this.latest = latest;
    this.options = options;
    this.start = options.streamStart();
    this.initial = storedInitialOffset(new Path(checkpoint, "offsets/0"));
    this.source = latest.get();
  }

  /** Apache Iceberg records where its first batch starts. Serac's says so by where it ends. */
  private static StreamOffset storedInitialOffset(Path file) {
    try (InputStream in =
        file.getFileSystem(SparkSession.active().sessionState().newHadoopConf()).open(file)) {
      return StreamOffset.parse(in.readAllBytes());
    } catch (FileNotFoundException absent) {
      return StreamOffset.START;
    } catch (IOException e) {
      throw SeracException.io("read", file.toString(), e);
    }
  }

  ScanSource source() {
    return source;
  }

  StreamOffset initial() {
    return initial;
  }

  /** Stops following: later commits are left for the next run. */
  void pin() {
    source = latest.get();
    pinned = true;
  }

  /** The end of the next batch, or null if there is nothing new. */
  @Nullable StreamOffset advance(StreamOffset offset, boolean limited) {
    if (!pinned) {
      source = latest.get();
    }
    // A stream that has never planned a batch is new, whoever started it.
    StreamOffset from = offset.equals(initial) ? StreamOffset.START : offset;
    StreamOffset next =
        planner(ChangeQuery.of(source, options))
            .advance(
                from,
                source.snapshot(),
                limited ? options.maxFiles() : Long.MAX_VALUE,
                limited ? options.maxRows() : Long.MAX_VALUE);
    return next.equals(from) ? null : next;
  }

  StreamPlanner planner(ChangeQuery query) {
    return new StreamPlanner(query.planner(), query.resolve(start));
  }
}

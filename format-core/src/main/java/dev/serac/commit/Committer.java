package dev.serac.commit;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.TableMetadata;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/**
 * Commits to tables, together with their staged changes, retrying while others get in first.
 *
 * <p>A {@link SeracException} of kind {@code COMMIT_UNKNOWN} means that the commit may have landed,
 * so its data files must be kept. After one of any other kind it certainly did not.
 *
 * @param random the source of ids and jitter
 * @param sleep pauses for some milliseconds
 */
public record Committer(InstantSource clock, RandomGenerator random, LongConsumer sleep) {
  public static final Committer DEFAULT =
      new Committer(
          InstantSource.system(),
          new SecureRandom(),
          millis -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis)));

  /** Adds a snapshot, unless the operation has nothing to do. */
  public Commit commit(Table table, Operation operation) {
    long snapshotId = random.nextLong(1, Long.MAX_VALUE);
    CommitLoop loop = new CommitLoop(this, table);
    SnapshotWriter writer =
        new SnapshotWriter(
            table.metadata(),
            operation,
            snapshotId,
            new UUID(random.nextLong(), random.nextLong()),
            loop.uploads());
    Marker marker = operation.marker();
    Table result =
        loop.run(
            latest -> marker != null && marker.isIn(latest),
            latest -> writer.attempt(latest, clock.millis()));
    return new Commit(result, result.metadata().snapshot(snapshotId).orElse(null));
  }

  /**
   * Changes metadata alone. On each attempt {@code edit} gets the latest version, and may refuse
   * it.
   */
  public Table alter(Table table, Function<TableMetadata, ? extends List<? extends Change>> edit) {
    return new CommitLoop(this, table)
        .run(latest -> false, latest -> List.copyOf(edit.apply(latest.metadata())));
  }
}

package dev.serac.maintain.expire;

import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which snapshots and refs expire (spec, "Snapshot Retention Policy"). A ref's own settings come
 * first, then these, then the table's properties.
 *
 * @param snapshotIds snapshots to expire whatever their age
 * @param cleansLayout whether schemas and specs that nothing uses any more go too
 */
public record Retention(
    @Nullable Long olderThanMillis,
    @Nullable Integer retainLast,
    Set<Long> snapshotIds,
    boolean cleansLayout) {
  /** The table's own policy. */
  public static final Retention DEFAULT = new Retention(null, null, Set.of(), false);

  private static final long DEFAULT_MAX_AGE = Duration.ofDays(5).toMillis();

  public Retention {
    if (retainLast != null && retainLast < 1) {
      throw SeracException.invalid("retain_last is %d. Set it to 1 or more.", retainLast);
    }
    snapshotIds = Set.copyOf(snapshotIds);
  }

  /** The removals of refs and snapshots that are due. */
  public List<Change> changes(TableMetadata table, long now) {
    long maxAge =
        table.settings().longAtLeast(0, "history.expire.max-snapshot-age-ms", DEFAULT_MAX_AGE);
    long cutoff = Objects.requireNonNullElse(olderThanMillis, now - maxAge);
    List<Change> changes = new ArrayList<>();
    Set<Long> kept = new HashSet<>();
    Set<Long> onBranches = new HashSet<>();
    for (Map.Entry<String, Ref> named : table.refs().entrySet()) {
      Ref ref = named.getValue();
      Snapshot head = table.snapshot(ref.snapshotId()).orElseThrow();
      if (!named.getKey().equals(Ref.MAIN) && now - head.timestampMillis() > maxAge(table, ref)) {
        changes.add(new Change.RemoveRef(named.getKey()));
      } else if (snapshotIds.contains(head.id())) {
        throw SeracException.invalid(
            "Cannot expire snapshot %d, which %s points to. Drop or move that ref first.",
            head.id(), named.getKey());
      } else {
        List<Snapshot> line = ref.isBranch() ? table.ancestors(head) : List.of(head);
        line.forEach(snapshot -> onBranches.add(snapshot.id()));
        keep(table, ref, line, now, cutoff).forEach(snapshot -> kept.add(snapshot.id()));
      }
    }
    Set<Long> expired = new LinkedHashSet<>();
    for (Snapshot snapshot : table.snapshots()) {
      // Staged and rolled-back snapshots are on no branch, and go by their age alone.
      boolean young = !onBranches.contains(snapshot.id()) && snapshot.timestampMillis() >= cutoff;
      if (snapshotIds.contains(snapshot.id()) || !(young || kept.contains(snapshot.id()))) {
        expired.add(snapshot.id());
      }
    }
    if (!expired.isEmpty()) {
      changes.add(new Change.RemoveSnapshots(expired));
    }
    return changes;
  }

  private static long maxAge(TableMetadata table, Ref ref) {
    return Objects.requireNonNullElseGet(
        ref.maxRefAgeMillis(),
        () -> table.settings().longAtLeast(0, "history.expire.max-ref-age-ms", Long.MAX_VALUE));
  }

  /** The newest of a ref's snapshots, up to the first that is both too old and one too many. */
  private List<Snapshot> keep(
      TableMetadata table, Ref ref, List<Snapshot> line, long now, long tableCutoff) {
    Long maxAge = ref.maxSnapshotAgeMillis();
    long cutoff = maxAge == null ? tableCutoff : now - maxAge;
    Integer given = ref.minSnapshotsToKeep() == null ? retainLast : ref.minSnapshotsToKeep();
    int minimum =
        given == null
            ? table.settings().intAtLeast(1, "history.expire.min-snapshots-to-keep", 1)
            : given;
    int count = 1;
    while (count < line.size()
        && (count < minimum || line.get(count).timestampMillis() >= cutoff)) {
      count++;
    }
    return line.subList(0, count);
  }
}

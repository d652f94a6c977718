package dev.serac.scan.change;

import dev.serac.error.SeracException;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.Versions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commits after a start and up to an end, each given by a snapshot, a time or not at all. */
public record CommitRange(
    @Nullable Long startId,
    @Nullable Long startMillis,
    @Nullable Long endId,
    @Nullable Long endMillis) {
  public static final CommitRange ALL = new CommitRange(null, null, null, null);

  public CommitRange {
    if ((startId != null && startMillis != null) || (endId != null && endMillis != null)) {
      String bound = startId != null && startMillis != null ? "start" : "end";
      throw SeracException.invalid(
          "Both a snapshot and a timestamp are given as the %s of a read. Keep one.", bound);
    }
    if (startMillis != null && endMillis != null && startMillis > endMillis) {
      throw SeracException.invalid(
          "start-timestamp %d is after end-timestamp %d. Swap them.", startMillis, endMillis);
    }
  }

  static CommitRange after(long snapshotId) {
    return new CommitRange(snapshotId, null, null, null);
  }

  /**
   * This range on main, with each time replaced by the snapshot that main showed then. A commit's
   * own time is earlier than that if it was staged or came from a branch.
   */
  public CommitRange onMain(TableMetadata table) {
    Long start = shownAt(table, startMillis);
    Long end = shownAt(table, endMillis);
    return new CommitRange(
        start == null ? startId : start,
        start == null ? startMillis : null,
        end == null ? endId : end,
        end == null ? endMillis : null);
  }

  private static @Nullable Long shownAt(TableMetadata table, @Nullable Long millis) {
    return millis == null ? null : Versions.findAsOf(table, millis).map(Snapshot::id).orElse(null);
  }

  boolean hasStart() {
    return startId != null || startMillis != null;
  }

  public boolean hasEnd() {
    return endId != null || endMillis != null;
  }

  /** The commits, oldest first, on the line that leads to a head. Any gap in them is an error. */
  List<Snapshot> commits(TableMetadata table, @Nullable Snapshot head) {
    List<Snapshot> line = line(table, head);
    List<Snapshot> commits = new ArrayList<>();
    for (Snapshot snapshot : line) {
      if (isBeforeStart(snapshot)) {
        break;
      }
      commits.add(snapshot);
    }
    Collections.reverse(commits);
    if (commits.size() == line.size()) {
      checkReachesStart(table, commits);
    }
    return commits;
  }

  private boolean isBeforeStart(Snapshot snapshot) {
    return startId != null
        ? snapshot.id() == startId
        : startMillis != null && snapshot.timestampMillis() <= startMillis;
  }

  /** The end and its retained ancestors, newest first. */
  private List<Snapshot> line(TableMetadata table, @Nullable Snapshot head) {
    List<Snapshot> line = head == null ? List.of() : table.ancestors(head);
    if (endId != null) {
      Snapshot end = Versions.byId(table, endId);
      if (!line.contains(end) && !table.currentSnapshot().equals(line.stream().findFirst())) {
        throw SeracException.invalid(
            "end-snapshot-id %d is not in the history of the chosen version of the table at %s. Leave one of them out.",
            endId, table.location());
      }
      return table.ancestors(end);
    }
    if (endMillis == null || line.isEmpty()) {
      return line;
    }
    long last = endMillis;
    List<Snapshot> older = line.stream().dropWhile(s -> s.timestampMillis() > last).toList();
    Snapshot oldest = line.get(line.size() - 1);
    if (older.isEmpty() && oldest.parentId() != null) {
      throw expiredBefore(table, oldest);
    }
    return older;
  }

  /** The start's own snapshot may have expired, as long as everything after it is retained. */
  private void checkReachesStart(TableMetadata table, List<Snapshot> commits) {
    Snapshot oldest = commits.isEmpty() ? null : commits.get(0);
    Long expired = oldest == null ? null : oldest.parentId();
    if (startId != null && !startId.equals(expired)) {
      if (oldest != null && expired != null && table.snapshot(startId).isEmpty()) {
        throw expiredBefore(table, oldest);
      }
      throw SeracException.invalid(
          "Cannot read the changes after snapshot %d of the table at %s: it is not an ancestor of the last one to read. The table was rolled back or replaced, or the id is wrong. Start from a snapshot in its history, or a stream from a new checkpoint.",
          startId, table.location());
    }
    if (startMillis != null
        && oldest != null
        && expired != null
        && oldest.timestampMillis() - 1 > startMillis) {
      throw expiredBefore(table, oldest);
    }
  }

  private SeracException expiredBefore(TableMetadata table, Snapshot oldest) {
    return SeracException.notFound(
        "Cannot read the changes %s of the table at %s: the history before %s, committed at %d, has expired. Start from that snapshot or later, or a stream from a new checkpoint, which reads the whole table.",
        this, table.location(), oldest, oldest.timestampMillis());
  }

  @Override
  public String toString() {
    return "after "
        + bound(startId, startMillis, "creation")
        + " up to "
        + bound(endId, endMillis, "now");
  }

  private static String bound(@Nullable Long id, @Nullable Long millis, String open) {
    if (id != null) {
      return "snapshot " + id;
    }
    return millis != null ? "timestamp " + millis : open;
  }
}

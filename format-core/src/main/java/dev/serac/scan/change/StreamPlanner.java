package dev.serac.scan.change;

import dev.serac.error.SeracException;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.scan.ScanFile;
import dev.serac.scan.change.ChangePlanner.Identity;
import dev.serac.scan.change.Stretch.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a table's history into micro-batches. The same two offsets always give the same rows.
 *
 * @param start where a new stream begins; without one, it begins with the table's contents
 */
public record StreamPlanner(ChangePlanner changes, CommitRange start) {

  /** What is left of a batch's limits. The first file always fits, so that a stream moves on. */
  private static final class Budget {
    private long files;
    private long rows;
    private boolean untouched = true;

    Budget(long files, long rows) {
      this.files = files;
      this.rows = rows;
    }

    boolean take(long fileCount, long rowCount) {
      files -= fileCount;
      rows -= Math.max(0, rowCount);
      boolean fits = untouched || fileCount == 0 || (files >= 0 && rows >= 0);
      untouched &= fileCount == 0;
      return fits;
    }
  }

  /** The end of the batch that starts at an offset, which is that offset if nothing is new. */
  public StreamOffset advance(
      StreamOffset from, @Nullable Snapshot head, long maxFiles, long maxRows) {
    boolean contents = from.equals(StreamOffset.START) && !start.hasStart();
    Budget budget = new Budget(maxFiles, maxRows);
    StreamOffset reached = from;
    for (Stretch stretch : stretches(from, head, contents)) {
      StreamOffset next;
      try {
        next = stretch.isDivisible() ? takeFiles(stretch, budget) : takeCommit(stretch, budget);
      } catch (SeracException e) {
        // The commits before the one that stops the stream are delivered first.
        if (reached.equals(from)) {
          throw e;
        }
        break;
      }
      reached = next == null ? reached : next;
      if (next == null || !next.complete()) {
        break;
      }
    }
    return reached;
  }

  private @Nullable StreamOffset takeFiles(Stretch stretch, Budget budget) {
    long position = stretch.from();
    for (Iterator<Slot> slots = stretch.slots(manifests()).iterator(); slots.hasNext(); ) {
      Slot slot = slots.next();
      if (!budget.take(1, slot.entry().file().recordCount())) {
        return position == stretch.from() ? null : stretch.at(position, false);
      }
      position = slot.position() + 1;
    }
    return stretch.at(position, true);
  }

  private @Nullable StreamOffset takeCommit(Stretch stretch, Budget budget) {
    List<FileChange> files = wholeCommit(stretch, 0);
    long rows = files.stream().mapToLong(change -> change.source().file().recordCount()).sum();
    return budget.take(files.size(), rows) ? stretch.at(stretch.from(), true) : null;
  }

  /** Apache Iceberg stops inside such a commit only if it is skipping it. */
  private List<FileChange> wholeCommit(Stretch stretch, int ordinal) {
    return stretch.from() > 0 || changes.policy().skips(stretch.snapshot())
        ? List.of()
        : changes.of(stretch.snapshot(), ordinal);
  }

  /** The changes between two offsets. */
  public List<FileChange> plan(StreamOffset from, StreamOffset to) {
    List<FileChange> planned = new ArrayList<>();
    if (to.equals(StreamOffset.START)) {
      return planned;
    }
    Snapshot last = retained(to.snapshotId());
    for (Stretch stretch : stretches(from, last, to.scanAllFiles() && !from.scanAllFiles())) {
      long end = stretch.snapshot().equals(last) && !to.complete() ? to.position() : Long.MAX_VALUE;
      int ordinal = planned.isEmpty() ? 0 : planned.get(planned.size() - 1).ordinal() + 1;
      if (stretch.isDivisible()) {
        planned.addAll(
            ChangePlanner.whole(
                files(stretch, end), FileChange.Kind.INSERT, stretch.snapshot(), ordinal));
      } else if (end > 0) {
        planned.addAll(wholeCommit(stretch, ordinal));
      }
    }
    return planned;
  }

  /** Positions count every file, so that they mean the same under any filter. */
  private List<ScanFile> files(Stretch stretch, long end) {
    List<Slot> slots = stretch.slots(manifests()).takeWhile(slot -> slot.position() < end).toList();
    Set<String> listed =
        slots.stream().map(slot -> slot.manifest().path()).collect(Collectors.toSet());
    Map<Identity, ScanFile> matching = new HashMap<>();
    changes
        .files(stretch.snapshot(), manifest -> listed.contains(manifest.path()))
        .forEach(file -> matching.put(Identity.of(file.entry()), file));
    return slots.stream()
        .map(slot -> matching.get(Identity.of(slot.entry())))
        .filter(Objects::nonNull)
        .toList();
  }

  private List<Stretch> stretches(StreamOffset from, @Nullable Snapshot head, boolean contents) {
    if (contents) {
      return head == null ? List.of() : List.of(new Stretch(head, 0, true));
    }
    boolean isNew = from.equals(StreamOffset.START);
    CommitRange range = isNew ? start : CommitRange.after(from.snapshotId());
    List<Stretch> stretches = new ArrayList<>();
    if (!isNew && !from.complete()) {
      stretches.add(new Stretch(retained(from.snapshotId()), from.position(), from.scanAllFiles()));
    }
    for (Snapshot commit : range.commits(changes.table(), head)) {
      // A batch that Apache Iceberg began on an empty table must start at the first commit.
      if (isNew && !start.hasStart() && stretches.isEmpty() && commit.parentId() != null) {
        throw expired(commit.parentId());
      }
      stretches.add(new Stretch(commit, 0, false));
    }
    return stretches;
  }

  private Snapshot retained(long snapshotId) {
    return changes.table().snapshot(snapshotId).orElseThrow(() -> expired(snapshotId));
  }

  private SeracException expired(long snapshotId) {
    return SeracException.notFound(
        "Snapshot %d of the table at %s expired before the stream had finished with it. Start from a new checkpoint, which reads the whole table, and keep snapshots for longer than the stream lags.",
        snapshotId, changes.table().location());
  }

  private Manifests manifests() {
    return Manifests.of(changes.table(), changes.storage());
  }
}

package dev.serac.metadata;

import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata.SnapshotLogEntry;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table's snapshots and what refers to them. It changes only before a TableMetadata holds it. */
final class History implements Serializable {
  final Map<Long, Snapshot> snapshots = new LinkedHashMap<>();
  final Map<String, Ref> refs = new LinkedHashMap<>();
  final List<SnapshotLogEntry> log = new ArrayList<>();
  final Map<Long, StatisticsFile> statistics = new LinkedHashMap<>();
  final Map<Long, PartitionStatisticsFile> partitionStatistics = new LinkedHashMap<>();
  long lastSequenceNumber;
  long nextRowId;

  History copy() {
    History copy = new History();
    copy.snapshots.putAll(snapshots);
    copy.refs.putAll(refs);
    copy.log.addAll(log);
    copy.statistics.putAll(statistics);
    copy.partitionStatistics.putAll(partitionStatistics);
    copy.lastSequenceNumber = lastSequenceNumber;
    copy.nextRowId = nextRowId;
    return copy;
  }

  void apply(Change change) {
    if (change instanceof Change.AddSnapshot add) {
      add(add.snapshot());
    } else if (change instanceof Change.RemoveSnapshots remove) {
      remove(remove.snapshotIds());
    } else if (change instanceof Change.SetRef set) {
      setRef(set.name(), set.ref());
    } else if (change instanceof Change.RemoveRef remove) {
      refs.remove(remove.name());
    } else if (change instanceof Change.SetStatistics set) {
      statistics.put(set.file().snapshotId(), set.file());
    } else {
      PartitionStatisticsFile file = ((Change.SetPartitionStatistics) change).file();
      partitionStatistics.put(file.snapshotId(), file);
    }
  }

  /** Logs where main stands after a commit. Snapshots that it only passed were never current. */
  void logMain(History before, long nowMillis) {
    Ref main = refs.get(Ref.MAIN);
    Ref old = before.refs.get(Ref.MAIN);
    if (main != null && (old == null || old.snapshotId() != main.snapshotId())) {
      log.add(new SnapshotLogEntry(nowMillis, main.snapshotId()));
    }
  }

  private void add(Snapshot snapshot) {
    Long firstRowId = snapshot.firstRowId();
    boolean stale =
        (snapshot.sequenceNumber() != 0 && snapshot.sequenceNumber() <= lastSequenceNumber)
            || (firstRowId != null && firstRowId < nextRowId);
    if (stale || snapshots.putIfAbsent(snapshot.id(), snapshot) != null) {
      throw SeracException.conflict(
          "Cannot add %s, since its id, sequence number or row ids are taken.", snapshot);
    }
    lastSequenceNumber = Math.max(lastSequenceNumber, snapshot.sequenceNumber());
    Long addedRows = snapshot.addedRows();
    if (firstRowId != null && addedRows != null) {
      nextRowId = Math.addExact(firstRowId, addedRows);
    }
  }

  private void remove(Set<Long> ids) {
    for (long id : ids) {
      snapshots.remove(id);
      statistics.remove(id);
      partitionStatistics.remove(id);
    }
    refs.values().removeIf(ref -> ids.contains(ref.snapshotId()));
    // Entries before a gap would answer for the times that the expired snapshot was current.
    int kept = log.size();
    while (kept > 0 && snapshots.containsKey(log.get(kept - 1).snapshotId())) {
      kept--;
    }
    log.subList(0, kept).clear();
  }

  private void setRef(String name, Ref ref) {
    if (!snapshots.containsKey(ref.snapshotId())) {
      throw SeracException.invalid(
          "Cannot point %s at snapshot %d, which the table does not have. See its snapshots table.",
          name, ref.snapshotId());
    }
    if (name.isEmpty() || (name.equals(Ref.MAIN) && !ref.isBranch())) {
      throw SeracException.invalid("Cannot name a ref '%s'. Choose another name.", name);
    }
    refs.put(name, ref);
  }
}

package dev.serac.maintain.paths;

import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import java.io.Serializable;
import java.util.Set;
import java.util.stream.Collectors;

/** What an earlier run has already copied: all that its version of the table had committed. */
record Earlier(Set<Long> snapshotIds, long lastSequenceNumber) implements Serializable {
  static final Earlier NOTHING = new Earlier(Set.of(), 0);

  static Earlier upTo(TableMetadata version) {
    return new Earlier(
        version.snapshots().stream().map(Snapshot::id).collect(Collectors.toSet()),
        version.lastSequenceNumber());
  }

  boolean has(Snapshot snapshot) {
    return snapshotIds.contains(snapshot.id());
  }

  boolean has(ManifestFile file) {
    return has(file.addedSnapshotId(), file.sequenceNumber());
  }

  boolean has(ManifestEntry entry) {
    return has(entry.snapshotId(), entry.fileSequenceNumber());
  }

  /** The sequence number speaks for a snapshot that had expired by then. */
  private boolean has(long snapshotId, long sequenceNumber) {
    return snapshotIds.contains(snapshotId)
        || (sequenceNumber > 0 && sequenceNumber <= lastSequenceNumber);
  }
}

package dev.serac.scan.change;

import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a stream has yet to read of one snapshot.
 *
 * @param allFiles whether that is its contents, and not what its commit changed
 */
record Stretch(Snapshot snapshot, long from, boolean allFiles) {
  /** A file and its position. */
  record Slot(long position, ManifestFile manifest, ManifestEntry entry) {}

  private record Numbered(ManifestFile manifest, long first) {}

  /** Whether a batch may end between its files. Other commits' files can cancel each other. */
  boolean isDivisible() {
    return allFiles || snapshot.operation().equals(Snapshot.APPEND);
  }

  StreamOffset at(long position, boolean complete) {
    return new StreamOffset(snapshot.id(), position, allFiles, complete);
  }

  /**
   * The files that are left, read one manifest at a time. As in Apache Iceberg's checkpoints, each
   * manifest takes as many positions as it has live files, even if fewer of them are new.
   */
  Stream<Slot> slots(Manifests manifests) {
    List<Numbered> remaining = new ArrayList<>();
    long next = 0;
    for (ManifestFile file : manifests.list(snapshot)) {
      if (!file.holdsDeletes() && (allFiles || file.addedSnapshotId() == snapshot.id())) {
        long first = next;
        next += manifests.completed(file).knownLiveFiles();
        if (next > Math.max(from, first)) {
          remaining.add(new Numbered(file, first));
        }
      }
    }
    return remaining.stream()
        .flatMap(file -> slotsIn(file, manifests).stream())
        .filter(slot -> slot.position() >= from);
  }

  private List<Slot> slotsIn(Numbered file, Manifests manifests) {
    List<Slot> slots = new ArrayList<>();
    for (ManifestEntry entry : manifests.read(file.manifest()).entries()) {
      if (allFiles ? entry.isLive() : ChangePlanner.isAddedBy(snapshot, entry)) {
        slots.add(new Slot(file.first() + slots.size(), file.manifest(), entry));
      }
    }
    return slots;
  }
}

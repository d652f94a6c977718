package dev.serac.manifest;

import dev.serac.schema.Bytes;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A manifest, as a manifest list describes it.
 *
 * @param sequenceNumber of the commit that added the manifest, or {@link ManifestEntry#UNASSIGNED}
 *     until it is in a manifest list
 * @param minSequenceNumber the least data sequence number of a live file, likewise
 * @param partitions one summary for each field of the spec; empty if unknown
 */
public record ManifestFile(
    String path,
    long length,
    int specId,
    boolean holdsDeletes,
    long sequenceNumber,
    long minSequenceNumber,
    long addedSnapshotId,
    Count added,
    Count existing,
    Count deleted,
    List<FieldSummary> partitions,
    @Nullable Long firstRowId)
    implements Serializable {

  /** The entries of one status. Version 1 may leave a number out, which means "some". */
  public record Count(@Nullable Integer files, @Nullable Long rows) implements Serializable {
    public boolean mayHaveFiles() {
      return files == null || files > 0;
    }

    boolean isKnown() {
      return files != null && rows != null;
    }

    public int knownFiles() {
      return files == null ? 0 : files;
    }

    public long knownRows() {
      return rows == null ? 0 : rows;
    }
  }

  /** The values of one partition field, with bounds in the binary single-value form. */
  public record FieldSummary(
      boolean containsNull,
      @Nullable Boolean containsNaN,
      @Nullable Bytes lowerBound,
      @Nullable Bytes upperBound)
      implements Serializable {}

  public ManifestFile {
    partitions = List.copyOf(partitions);
  }

  public static long totalLength(List<ManifestFile> files) {
    return files.stream().mapToLong(ManifestFile::length).sum();
  }

  public boolean mayHaveLiveFiles() {
    return added.mayHaveFiles() || existing.mayHaveFiles();
  }

  /** The same manifest, copied to another place. */
  public ManifestFile at(String newPath, long newLength) {
    return new ManifestFile(
        newPath,
        newLength,
        specId,
        holdsDeletes,
        sequenceNumber,
        minSequenceNumber,
        addedSnapshotId,
        added,
        existing,
        deleted,
        partitions,
        firstRowId);
  }

  /** This manifest of existing entries, written ahead of the snapshot that takes it. */
  public ManifestFile addedBy(long snapshotId) {
    return new ManifestFile(
        path,
        length,
        specId,
        holdsDeletes,
        sequenceNumber,
        minSequenceNumber,
        snapshotId,
        added,
        existing,
        deleted,
        partitions,
        firstRowId);
  }

  /** The number of live files, or fewer if version 1 left a count out. */
  public long knownLiveFiles() {
    return (long) added.knownFiles() + existing.knownFiles();
  }

  /** This manifest in the list of a commit, whose sequence number it takes unless it has one. */
  ManifestFile committed(long commitSequenceNumber, @Nullable Long newFirstRowId) {
    return new ManifestFile(
        path,
        length,
        specId,
        holdsDeletes,
        sequenceNumber == ManifestEntry.UNASSIGNED ? commitSequenceNumber : sequenceNumber,
        minSequenceNumber == ManifestEntry.UNASSIGNED ? commitSequenceNumber : minSequenceNumber,
        addedSnapshotId,
        added,
        existing,
        deleted,
        partitions,
        newFirstRowId);
  }
}

package dev.serac.manifest;

import java.io.Serializable;

/**
 * A file and its history. Entries that were read have inherited what their manifest left out.
 *
 * @param snapshotId the snapshot that added the file or, for a deleted entry, removed it
 * @param dataSequenceNumber the age of the content, which decides the deletes that apply
 * @param fileSequenceNumber the commit that added the file; {@link #UNASSIGNED} where an early
 *     writer did not record it
 */
public record ManifestEntry(
    Status status,
    long snapshotId,
    long dataSequenceNumber,
    long fileSequenceNumber,
    ContentFile file)
    implements Serializable {
  /** A sequence number that the commit will supply. Zero is a real one: that of version 1. */
  public static final long UNASSIGNED = -1;

  /** What the manifest's snapshot did to the file, in the order of the spec's codes. */
  public enum Status {
    EXISTING,
    ADDED,
    DELETED;

    @SuppressWarnings("EnumOrdinal") // The order is the spec's.
    public int code() {
      return ordinal();
    }
  }

  /** A new file, which takes the sequence number of its commit. */
  public static ManifestEntry added(long snapshotId, ContentFile file) {
    return added(snapshotId, UNASSIGNED, file);
  }

  /** A new file whose content is as old as {@code dataSequenceNumber}. */
  public static ManifestEntry added(long snapshotId, long dataSequenceNumber, ContentFile file) {
    return new ManifestEntry(Status.ADDED, snapshotId, dataSequenceNumber, UNASSIGNED, file);
  }

  public boolean isLive() {
    return status != Status.DELETED;
  }

  /** This live entry, carried into a later snapshot's manifest. */
  public ManifestEntry asExisting() {
    return new ManifestEntry(
        Status.EXISTING, snapshotId, dataSequenceNumber, fileSequenceNumber, file);
  }

  public ManifestEntry deletedBy(long deletingSnapshotId) {
    return new ManifestEntry(
        Status.DELETED, deletingSnapshotId, dataSequenceNumber, fileSequenceNumber, file);
  }

  public ManifestEntry withFile(ContentFile newFile) {
    return new ManifestEntry(status, snapshotId, dataSequenceNumber, fileSequenceNumber, newFile);
  }
}

package dev.serac.scan.change;

import dev.serac.manifest.ManifestEntry;
import dev.serac.scan.ScanFile;
import java.io.Serializable;
import java.util.List;

/**
 * Rows of one data file that a commit inserted or deleted.
 *
 * @param source the file, with the deletes that hide rows which did not change
 * @param selectedBy if not empty, only the rows that these deletes name changed
 * @param ordinal the commit's place among those that are read together
 */
public record FileChange(
    ScanFile source, List<ManifestEntry> selectedBy, Kind kind, long snapshotId, int ordinal)
    implements Serializable {
  /** The values of {@code _change_type}. */
  public enum Kind {
    INSERT,
    DELETE
  }
}

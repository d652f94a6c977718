package dev.serac.scan;

import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import java.io.Serializable;
import java.util.List;
import java.util.OptionalLong;

/**
 * A live data file that may hold matching rows. It carries only the column statistics that the scan
 * asked for.
 *
 * @param deletes the delete files that apply
 * @param allRowsMatch whether the scan's filter is certainly true of every row
 */
public record ScanFile(ManifestEntry entry, List<ManifestEntry> deletes, boolean allRowsMatch)
    implements Serializable {
  public ContentFile file() {
    return entry.file();
  }

  /**
   * The number of rows that no delete removes, if the manifests tell. A deletion vector records its
   * count, whereas other deletes may repeat or miss rows.
   */
  public OptionalLong liveRows() {
    if (file().recordCount() < 0
        || !deletes.stream().allMatch(delete -> delete.file().isDeletionVector())) {
      return OptionalLong.empty();
    }
    return OptionalLong.of(
        file().recordCount()
            - deletes.stream().mapToLong(delete -> delete.file().recordCount()).sum());
  }

  /**
   * Whether so many delete files apply, or such a share of the rows is dead. Only deletes that name
   * this file alone tell how many rows they remove from it.
   */
  public boolean hasDeletesOver(int deleteFiles, double deadShare) {
    long dead =
        deletes.stream()
            .map(ManifestEntry::file)
            .filter(delete -> delete.onlyDataFile() != null)
            .mapToLong(ContentFile::recordCount)
            .sum();
    return deletes.size() >= deleteFiles || (dead > 0 && dead >= deadShare * file().recordCount());
  }
}

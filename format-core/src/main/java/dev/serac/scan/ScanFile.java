package dev.serac.scan;

import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import java.io.Serializable;
import java.util.List;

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
}

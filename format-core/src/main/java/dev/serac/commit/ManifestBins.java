package dev.serac.commit;

import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.ManifestWriter;
import dev.serac.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Groups a snapshot's manifests into those that are to be merged into one. */
final class ManifestBins {
  private static final int DEFAULT_MIN_COUNT = 100;

  private record Kind(int specId, boolean holdsDeletes) {}

  private ManifestBins() {}

  /** Every manifest in one bin, in order. Most bins hold one, which can stay as it is. */
  static List<List<ManifestFile>> of(TableMetadata table, List<ManifestFile> manifests) {
    long target = ManifestWriter.targetSize(table);
    int minCount =
        table.settings().intAtLeast(0, "commit.manifest.min-count-to-merge", DEFAULT_MIN_COUNT);
    boolean enabled = table.settings().flag("commit.manifest-merge.enabled", true);
    Map<Kind, Integer> small = new LinkedHashMap<>();
    manifests.stream()
        .filter(file -> file.length() < target / 2)
        .forEach(file -> small.merge(kind(file), 1, Integer::sum));

    List<List<ManifestFile>> bins = new ArrayList<>();
    Map<Kind, List<ManifestFile>> open = new LinkedHashMap<>();
    Map<Kind, Long> filled = new LinkedHashMap<>();
    for (ManifestFile file : manifests) {
      Kind kind = kind(file);
      // The commit's own manifest counts too, though it is not merged until later.
      if (!enabled || file.length() >= target / 2 || small.getOrDefault(kind, 0) + 1 < minCount) {
        bins.add(List.of(file));
        continue;
      }
      List<ManifestFile> bin = open.get(kind);
      if (filled.merge(kind, file.length(), Long::sum) > target || bin == null) {
        bin = new ArrayList<>();
        bins.add(bin);
        open.put(kind, bin);
        filled.put(kind, file.length());
      }
      bin.add(file);
    }
    return bins;
  }

  private static Kind kind(ManifestFile file) {
    return new Kind(file.specId(), file.holdsDeletes());
  }
}

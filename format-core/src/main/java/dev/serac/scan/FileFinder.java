package dev.serac.scan;

import dev.serac.deletes.DeleteIndex;
import dev.serac.filter.Filter;
import dev.serac.filter.Pruner;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileMetrics;
import dev.serac.manifest.Manifest;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Plans one data manifest, on the driver or on an executor. */
final class FileFinder implements Workers.Step<ManifestFile, List<ScanFile>> {
  private final Manifests manifests;
  private final Filter filter;
  private final Set<Integer> wantedStatistics;
  private final Set<Integer> neededStatistics;
  private final DeleteIndex deletes;
  private transient volatile @Nullable Pruner compiled;

  FileFinder(Manifests manifests, Filter filter, Set<Integer> statistics, DeleteIndex deletes) {
    this.manifests = manifests;
    this.filter = filter;
    this.wantedStatistics = statistics;
    this.neededStatistics = new HashSet<>(statistics);
    this.neededStatistics.addAll(deletes.keyFieldIds());
    this.deletes = deletes;
  }

  @Override
  public List<ScanFile> apply(ManifestFile file) {
    Manifest manifest = manifests.read(file, filter, neededStatistics);
    Pruner pruner = pruner();
    BitSet rows = pruner.mayMatch(manifest);
    rows.and(manifest.live());
    if (rows.isEmpty()) {
      return List.of();
    }
    BitSet allMatch = pruner.mustMatch(manifest);
    List<ScanFile> files = new ArrayList<>(rows.cardinality());
    for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
      ManifestEntry entry = manifest.entry(row);
      files.add(new ScanFile(slim(entry), deletes.forDataFile(entry), allMatch.get(row)));
    }
    return files;
  }

  private Pruner pruner() {
    Pruner pruner = compiled;
    if (pruner == null) {
      pruner = new Pruner(filter);
      compiled = pruner;
    }
    return pruner;
  }

  /** Drops the statistics that only served to match equality deletes. */
  private ManifestEntry slim(ManifestEntry entry) {
    if (neededStatistics.size() == wantedStatistics.size()) {
      return entry;
    }
    FileMetrics metrics = entry.file().metrics();
    Map<Integer, ColumnMetrics> kept = new HashMap<>(metrics.columns());
    kept.keySet().retainAll(wantedStatistics);
    return entry.withFile(
        entry
            .file()
            .withMetrics(
                new FileMetrics(
                    metrics.recordCount(),
                    metrics.sizeInBytes(),
                    Map.copyOf(kept),
                    metrics.splitOffsets())));
  }
}

package dev.serac.scan;

import dev.serac.filter.Filter;
import dev.serac.filter.Pruner;
import dev.serac.manifest.Manifest;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.schema.ReservedFields;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the delete files of one manifest that a scan may need, with the statistics that say which
 * data files they touch.
 *
 * @param bounded the filter whose fields prune by their statistics; others prune by partition only
 */
record DeleteFinder(Manifests manifests, Filter bounded, Pruner pruner) {
  List<ManifestEntry> find(ManifestFile file) {
    Set<Integer> statistics = new HashSet<>(Set.of(ReservedFields.DELETE_FILE_PATH.id()));
    Manifest manifest = manifests.read(file, bounded, statistics);
    BitSet rows = pruner.mayMatch(manifest);
    rows.and(manifest.live());
    List<ManifestEntry> entries = rows.stream().mapToObj(manifest::entry).toList();
    // Only the entries say which columns are keys.
    entries.forEach(entry -> statistics.addAll(entry.file().equalityIds()));
    return statistics.size() == 1
        ? entries
        : rows.stream().mapToObj(manifests.read(file, bounded, statistics)::entry).toList();
  }
}

package dev.serac.commit;

import dev.serac.catalog.Table;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files that an overwrite covers only in part, as when it replaces an hour that an older spec
 * stored within a day. Such an overwrite cannot commit as it is. Copy each file's rows that match
 * {@code replaced.complement()}, then add the copies, remove the files and give the snapshot as
 * read.
 *
 * @param snapshot where the files were found
 * @param replaced true of the rows that the overwrite removes; meaningful only if there are files
 */
public record Overlap(@Nullable Snapshot snapshot, Filter replaced, List<ScanFile> files) {
  public static Overlap of(Table table, Operation operation) {
    TableMetadata metadata = table.metadata();
    Snapshot head = Branches.head(metadata, operation.branch());
    Scope scope = Scope.overwrittenBy(metadata, operation);
    if (head == null || scope.isEmpty()) {
      return new Overlap(head, Truth.FALSE, List.of());
    }
    Manifests manifests = Manifests.of(metadata, table.storage());
    List<ManifestFile> candidates = scope.narrow(manifests, manifests.list(head));
    if (candidates.stream().allMatch(file -> scope.listsPartitionsOf(file.specId()))) {
      return new Overlap(head, Truth.FALSE, List.of());
    }
    List<ScanFile> partial =
        Scan.of(metadata, table.storage(), head).filter(scope.filter()).plan().files().stream()
            .filter(file -> !file.allRowsMatch())
            .filter(file -> !scope.listsPartitionsOf(file.entry().file().partition().specId()))
            .toList();
    return new Overlap(head, scope.filter(), partial);
  }
}

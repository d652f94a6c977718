package dev.serac.maintain.compact;

import dev.serac.catalog.Table;
import dev.serac.commit.Branches;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.Versions;
import dev.serac.scan.ScanFile;
import dev.serac.storage.Workers;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a branch holds, for both kinds of compaction. */
final class LiveFiles {
  private LiveFiles() {}

  /** Null for a table without rows. Unlike a write, a compaction does not create its branch. */
  static @Nullable Snapshot head(Table table, String branch) {
    if (!branch.equals(Ref.MAIN)) {
      Versions.byRef(table.metadata(), branch);
    }
    return Branches.head(table.metadata(), branch);
  }

  /** Every live delete file, whether or not it applies to anything. */
  static List<ContentFile> deletes(Table table, Snapshot snapshot) {
    Manifests manifests = Manifests.of(table.metadata(), table.storage());
    List<ManifestFile> listed =
        manifests.list(snapshot).stream().filter(ManifestFile::holdsDeletes).toList();
    return Workers.LOCAL.map(listed, manifests::entries).stream()
        .flatMap(List::stream)
        .filter(ManifestEntry::isLive)
        .map(ManifestEntry::file)
        .toList();
  }

  static Stream<ContentFile> deletesOf(ScanFile file) {
    return file.deletes().stream().map(ManifestEntry::file);
  }

  /** The delete files that apply to any of some data files. */
  static Set<ContentFile.Key> usedBy(Collection<ScanFile> files) {
    return files.stream()
        .flatMap(LiveFiles::deletesOf)
        .map(ContentFile::key)
        .collect(Collectors.toSet());
  }
}

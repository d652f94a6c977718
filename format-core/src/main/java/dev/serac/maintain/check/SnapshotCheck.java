package dev.serac.maintain.check;

import dev.serac.deletes.DeleteIndex;
import dev.serac.error.SeracException;
import dev.serac.maintain.check.Finding.Kind;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ContentFile.Content;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The invariants that span one snapshot's live files. */
final class SnapshotCheck {
  private final TableMetadata table;
  private final Snapshot snapshot;
  private final List<ManifestEntry> live;
  private final List<ContentFile> files;
  private final List<Finding> findings = new ArrayList<>();

  SnapshotCheck(TableMetadata table, Manifests manifests, Snapshot snapshot) {
    this.table = table;
    this.snapshot = snapshot;
    this.live =
        Workers.LOCAL.map(manifests.list(snapshot), file -> manifests.read(file).entries()).stream()
            .flatMap(List::stream)
            .filter(ManifestEntry::isLive)
            .toList();
    this.files = live.stream().map(ManifestEntry::file).toList();
  }

  List<Finding> run() {
    Set<ContentFile.Key> seen = new HashSet<>();
    for (ContentFile file : files) {
      if (!seen.add(file.key())) {
        findings.add(
            Finding.damage(
                Kind.DUPLICATE_FILE,
                file.path(),
                "It is live twice in snapshot %d.",
                snapshot.id()));
      }
    }
    checkDeletes();
    checkRowIds();
    checkTotal("total-data-files", files.stream().filter(ContentFile::isData).count());
    checkTotal("total-delete-files", files.stream().filter(file -> !file.isData()).count());
    checkTotal("total-records", records(Content.DATA));
    checkTotal("total-position-deletes", records(Content.POSITION_DELETES));
    checkTotal("total-equality-deletes", records(Content.EQUALITY_DELETES));
    return findings;
  }

  private void checkDeletes() {
    DeleteIndex index =
        DeleteIndex.of(
            table, live.stream().filter(entry -> entry.file().onlyDataFile() != null).toList());
    for (ManifestEntry entry : live) {
      String path = entry.file().path();
      try {
        long vectors =
            index.forDataFile(entry).stream()
                .filter(delete -> delete.file().isDeletionVector())
                .count();
        if (vectors > 1) {
          findings.add(
              Finding.damage(
                  Kind.WRONG_DELETES,
                  path,
                  "It has %d deletion vectors in snapshot %d.",
                  vectors,
                  snapshot.id()));
        }
      } catch (SeracException e) {
        findings.add(Finding.damage(Kind.WRONG_DELETES, path, "%s", e.getMessage()));
      }
    }
  }

  /** Each file has a range of its own, even if its rows store ids that they had before. */
  private void checkRowIds() {
    long end = 0;
    for (ContentFile file :
        files.stream()
            .filter(file -> file.firstRowId() != null && file.recordCount() > 0)
            .sorted(Comparator.comparingLong(SnapshotCheck::firstRowId))
            .toList()) {
      long next = firstRowId(file) + file.recordCount();
      if (firstRowId(file) < end || next > table.nextRowId()) {
        findings.add(
            Finding.damage(
                Kind.WRONG_ROW_IDS,
                file.path(),
                "Its row ids from %d are another file's, or not yet assigned.",
                firstRowId(file)));
      }
      end = Math.max(end, next);
    }
  }

  private static long firstRowId(ContentFile file) {
    return Objects.requireNonNull(file.firstRowId());
  }

  private long records(Content content) {
    return files.stream()
        .filter(file -> file.content() == content)
        .mapToLong(file -> Math.max(0, file.recordCount()))
        .sum();
  }

  private void checkTotal(String key, long actual) {
    String stated = snapshot.summary().get(key);
    if (stated != null && !stated.equals(Long.toString(actual))) {
      findings.add(
          new Finding(
              Kind.WRONG_SNAPSHOT_SUMMARY,
              snapshot.manifestList(),
              "The summary of snapshot "
                  + snapshot.id()
                  + " has "
                  + key
                  + " "
                  + stated
                  + ", but its files make "
                  + actual
                  + ".",
              "Rows are not affected. Take totals from the files table instead."));
    }
  }
}

package dev.serac.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.commit.Marker;
import dev.serac.commit.MemoryStorage;
import dev.serac.filter.Truth;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.MetadataReader;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the table must hold. It sees every version at the moment that it becomes current, and every
 * file at the moment that it is deleted.
 */
final class Model {
  /** {@code replay} is what a cherry-pick of the snapshot means. */
  private record Content(List<Row> rows, Intent.Meaning replay, Set<String> files) {}

  private final Setup setup;
  private final MemoryStorage disk;
  private final List<TableMetadata> versions = new ArrayList<>();
  private final Map<Long, Content> contents = new HashMap<>();
  private final Map<String, Long> markers = new HashMap<>();

  Model(Setup setup, MemoryStorage disk) {
    this.setup = setup;
    this.disk = disk;
  }

  TableMetadata current() {
    return versions.get(versions.size() - 1);
  }

  /** The number of the current version. */
  int version() {
    return Math.max(0, versions.size() - 1);
  }

  /** Every version that has been current during a statement, or since. */
  List<TableMetadata> versionsSince(Statement statement) {
    return versions.subList(statement.firstVersion, versions.size());
  }

  List<Row> rows(@Nullable Long snapshotId) {
    return snapshotId == null ? List.of() : contents.get(snapshotId).rows();
  }

  /** Whether the current version cannot do without a file. */
  boolean needs(String path) {
    return path.equals(current().metadataFile())
        || current().snapshots().stream()
            .anyMatch(snapshot -> contents.get(snapshot.id()).files().contains(path));
  }

  /**
   * Checks that a statement's call left the current version alone, or made just what it meant to.
   */
  void observe(Statement statement, @Nullable String file) {
    if (file == null || (!versions.isEmpty() && file.equals(current().metadataFile()))) {
      return;
    }
    TableMetadata after = MetadataReader.read(file, disk.readAll(file, Storage.UNKNOWN_LENGTH));
    TableMetadata before = versions.isEmpty() ? after : current();
    statement.landings++;
    Map<String, Long> heads = heads(before);
    Intent intent = statement.intent;
    List<Snapshot> added =
        after.snapshots().stream().filter(one -> before.snapshot(one.id()).isEmpty()).toList();
    if (!added.isEmpty()) {
      assertThat(added).hasSize(1);
      add(asWrite(intent), added.get(0), after, heads);
    } else if (intent instanceof Intent.Pick pick) {
      assertThat(heads.put(Ref.MAIN, pick.snapshotId()))
          .isEqualTo(after.snapshot(pick.snapshotId()).orElseThrow().parentId());
    } else if (intent instanceof Intent.Edit edit) {
      assertThat(edit.isInForce()).accepts(after);
      heads.compute(edit.ref(), (ref, old) -> heads(after).get(ref));
    } else {
      assertThat(intent).isInstanceOf(Intent.Expire.class);
      forgetRefsThatRestCannotGuard(statement, after, heads);
    }
    assertThat(heads(after)).as("the refs").isEqualTo(heads);
    if (!(intent instanceof Intent.Expire)) {
      assertThat(after.snapshots().containsAll(before.snapshots()))
          .as("no snapshot is lost")
          .isTrue();
    }
    versions.add(after);
  }

  private static Map<String, Long> heads(TableMetadata table) {
    Map<String, Long> heads = new HashMap<>();
    table.refs().forEach((name, ref) -> heads.put(name, ref.snapshotId()));
    return heads;
  }

  /** No requirement of the protocol says that a table has no refs but the known ones. */
  private void forgetRefsThatRestCannotGuard(
      Statement expiry, TableMetadata after, Map<String, Long> heads) {
    if (setup.catalog() == Service.Kind.REST) {
      heads
          .entrySet()
          .removeIf(
              head ->
                  after.snapshot(head.getValue()).isEmpty()
                      && !head.getKey().equals(Ref.MAIN)
                      && versionsSince(expiry).stream()
                          .anyMatch(old -> old.head(head.getKey()).isEmpty()));
    }
  }

  private Intent.Write asWrite(Intent intent) {
    if (intent instanceof Intent.Rewrite rewrite) {
      return new Intent.Write(rewrite.branch(), Intent.Target.BRANCH, null, rows -> {});
    }
    return intent instanceof Intent.Pick pick
        ? new Intent.Write(
            Ref.MAIN, Intent.Target.BRANCH, null, contents.get(pick.snapshotId()).replay())
        : (Intent.Write) intent;
  }

  private void add(
      Intent.Write write, Snapshot snapshot, TableMetadata after, Map<String, Long> heads) {
    Long parent =
        write.target() == Intent.Target.REPLACEMENT
            ? null
            : heads.getOrDefault(write.branch(), heads.get(Ref.MAIN));
    assertThat(snapshot.parentId()).as("the parent").isEqualTo(parent);
    if (write.target() != Intent.Target.STAGED) {
      heads.put(write.branch(), snapshot.id());
    }
    if (write.marker() != null) {
      assertThat(hasMarker(write.marker())).as("%s had landed before", write.marker()).isFalse();
      markers.put(write.marker().application(), write.marker().version());
    }
    List<Row> rows = new ArrayList<>(rows(parent));
    write.meaning().accept(rows);
    rows.sort(Row.ORDER);
    RowFiles stored = new RowFiles(after, disk);
    assertThat(stored.rows(stored.plan(snapshot, Truth.TRUE))).as("the rows").isEqualTo(rows);
    List<Row> fresh = new ArrayList<>(rows);
    rows(parent).forEach(fresh::remove);
    Intent.Meaning replay =
        snapshot.operation().equals(Snapshot.APPEND) ? all -> all.addAll(fresh) : write.meaning();
    assertThat(contents.put(snapshot.id(), new Content(rows, replay, filesOf(snapshot, after))))
        .as("an earlier snapshot of this id")
        .isNull();
  }

  private boolean hasMarker(Marker marker) {
    return markers.getOrDefault(marker.application(), Long.MIN_VALUE) >= marker.version();
  }

  /** Found without the code that expiry and orphan removal rely on. */
  private Set<String> filesOf(Snapshot snapshot, TableMetadata table) {
    Manifests manifests = Manifests.of(table, disk);
    Set<String> files = new HashSet<>(Set.of(snapshot.manifestList()));
    Set<ContentFile.Key> live = new HashSet<>();
    for (ManifestFile manifest : manifests.list(snapshot)) {
      files.add(manifest.path());
      for (ManifestEntry entry : manifests.read(manifest).entries()) {
        if (entry.isLive() && !live.add(entry.file().key())) {
          throw new AssertionError(entry.file().path() + " is live twice");
        }
      }
    }
    live.forEach(key -> files.add(key.path()));
    assertThat(files.stream().filter(file -> !disk.isFile(file)).toList())
        .as("missing files")
        .isEmpty();
    return files;
  }

  /** Once nothing is in flight, checks that what a statement's caller was told is true. */
  void judge(Statement statement) {
    Intent intent = statement.intent;
    if (intent instanceof Intent.Rewrite) {
      return;
    }
    int most =
        switch (statement.ending) {
          // Expiry can fail while it deletes files, after its commit.
          case REJECTED, FAILED -> intent instanceof Intent.Expire ? 1 : 0;
          case ACKNOWLEDGED, UNKNOWN, CRASHED -> 1;
        };
    int least =
        statement.ending == Statement.Ending.ACKNOWLEDGED && !needsNoCommit(statement) ? 1 : 0;
    assertThat(statement.landings)
        .as("commits of %s %s", statement.ending, statement)
        .isBetween(least, most);
  }

  private boolean needsNoCommit(Statement statement) {
    if (statement.intent instanceof Intent.Write write) {
      return write.marker() != null && hasMarker(write.marker());
    }
    if (statement.intent instanceof Intent.Pick pick) {
      return versionsSince(statement).stream()
          .anyMatch(version -> Objects.equals(heads(version).get(Ref.MAIN), pick.snapshotId()));
    }
    return !(statement.intent instanceof Intent.Edit edit)
        || versionsSince(statement).stream().anyMatch(edit.isInForce());
  }
}

package dev.serac.maintain.expire;

import static dev.serac.maintain.SmallTable.STORAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.catalog.Table;
import dev.serac.commit.Fixtures;
import dev.serac.commit.Operation;
import dev.serac.commit.Read;
import dev.serac.filter.Truth;
import dev.serac.maintain.Ownership;
import dev.serac.maintain.Purge;
import dev.serac.maintain.Reachable.Role;
import dev.serac.maintain.SmallTable;
import dev.serac.maintain.check.TableCheck;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.PartitionStatisticsFile;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.storage.CopyingWorkers;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryTest {
  private static final Retention ALL_BUT_HEADS = new Retention(Long.MAX_VALUE, 1, Set.of(), false);
  private static final long DAY = 86_400_000;

  @TempDir Path folder;
  private SmallTable table;
  private int files;

  @BeforeEach
  void createTable() {
    table = new SmallTable(folder, 3, "db", "t");
  }

  private ContentFile file(int p) {
    return Fixtures.data(table.touch("data/" + files++), p);
  }

  private Expiry.Result expire(Retention retention) {
    return new Expiry(table.latest(), retention, CopyingWorkers.ALWAYS).run(false);
  }

  private static Retention only(Snapshot... snapshots) {
    return new Retention(
        0L, 1, Set.copyOf(List.of(snapshots).stream().map(Snapshot::id).toList()), false);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void leavesExactlyWhatTheKeptSnapshotsNeed(long seed) {
    Random random = new Random(seed);
    table.set("commit.manifest.min-count-to-merge", "3");
    table.append(file(0));
    for (int step = 0; step < 25; step++) {
      List<Snapshot> all = table.latest().metadata().snapshots();
      Snapshot any = all.get(random.nextInt(all.size()));
      String branch = random.nextInt(3) == 0 ? "side" : Ref.MAIN;
      switch (random.nextInt(8)) {
        case 0 -> table.alter(List.of(new Change.SetRef("tag", Ref.tag(any.id()))));
        case 1 -> table.alter(List.of(new Change.SetRef(branch, Ref.branch(any.id()))));
        case 2 -> table.commit(Operation.append(List.of(file(0))).stageOnly(true));
        case 3, 4 ->
            table.commit(Operation.deleteWhere(Fixtures.P.equal(random.nextInt(2))).branch(branch));
        case 5 -> {
          boolean isHead =
              table.latest().metadata().refs().values().stream()
                  .anyMatch(ref -> ref.snapshotId() == any.id());
          expire(isHead ? new Retention(any.timestampMillis(), 2, Set.of(), false) : only(any));
        }
        default -> table.commit(Operation.append(List.of(file(0), file(1))).branch(branch));
      }
    }
    assertThat(table.stored()).isEqualTo(table.reachable());

    expire(ALL_BUT_HEADS);

    assertThat(table.latest().metadata().snapshots()).hasSizeBetween(1, 3);
    assertThat(table.stored()).isEqualTo(table.reachable());
    assertThat(TableCheck.of(table.latest()).damage(false)).isEmpty();
  }

  @Test
  void eachRefKeepsItsOwnShareOfHistory() {
    List<Long> ids = IntStream.range(0, 6).mapToObj(i -> table.append(file(0)).id()).toList();
    table.alter(
        List.of(
            new Change.SetRef("two", new Ref(ids.get(3), true, 2, null, null)),
            new Change.SetRef("forever", Ref.tag(ids.get(0))),
            new Change.SetRef("brief", new Ref(ids.get(1), false, null, null, DAY))));
    table.set("history.expire.max-snapshot-age-ms", "" + 2 * DAY);
    TableMetadata metadata = table.latest().metadata();
    long now = metadata.lastUpdatedMillis();

    assertThat(Retention.DEFAULT.changes(metadata, now)).isEmpty();
    assertThat(Retention.DEFAULT.changes(metadata, now + 3 * DAY))
        .containsExactly(
            new Change.RemoveRef("brief"),
            new Change.RemoveSnapshots(Set.of(ids.get(1), ids.get(4))));
    assertThatThrownBy(() -> expire(only(Fixtures.head(table.latest()))))
        .hasMessageContaining("main points to");
  }

  @Test
  void aDryRunReportsWhatARunThenDeletes() {
    Snapshot first = table.append(file(0));
    table.deletePartition(0);
    table.alter(
        List.of(
            new Change.SetPartitionStatistics(
                new PartitionStatisticsFile(first.id(), table.touch("metadata/stats"), 100))));
    Set<String> before = table.stored();

    Expiry.Result preview =
        new Expiry(table.latest(), ALL_BUT_HEADS, CopyingWorkers.ALWAYS).run(true);

    assertThat(table.stored()).isEqualTo(before);
    assertThat(preview.files())
        .extracting(file -> file.role())
        .containsExactly(Role.DATA, Role.MANIFEST, Role.MANIFEST_LIST, Role.STATISTICS);
    assertThat(preview.bytes())
        .isEqualTo(
            preview.files().stream().mapToLong(file -> new File(file.path()).length()).sum());
    expire(ALL_BUT_HEADS);
    before.removeAll(table.stored());
    assertThat(preview.files())
        .extracting(file -> file.path())
        .containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void aFileThatCameBackUnderAnotherSpellingStays() {
    ContentFile file = file(0);
    table.append(file);
    table.deletePartition(0);
    table.append(file.withPaths("file://" + file.path().replace("/data/", "//data/"), null));

    assertThat(expire(ALL_BUT_HEADS).count(Role.DATA)).isZero();
    assertThat(new File(file.path())).exists();
  }

  @Test
  void aPuffinFileLivesWhileAnyOfItsVectorsDoes() {
    ContentFile gone = file(0);
    ContentFile kept = file(1);
    Snapshot read = table.append(gone, kept);
    String puffin = table.touch("data/vectors");
    ContentFile second =
        ContentFile.deletionVector(
            puffin, kept.partition(), kept.metrics(), kept.path(), new ContentFile.Blob(24, 20));
    table.commit(
        Operation.changeRows(Read.of(read, Truth.FALSE, Read.Isolation.SNAPSHOT))
            .add(List.of(Fixtures.deletes(3, puffin, gone), second)));
    table.deletePartition(0);

    assertThat(expire(ALL_BUT_HEADS).count(Role.POSITION_DELETES)).isZero();
    table.deletePartition(1);
    assertThat(expire(ALL_BUT_HEADS).count(Role.POSITION_DELETES)).isOne();
  }

  @Test
  void onlyFilesInItsOwnFoldersThatWereNotImportedAreDeleted() {
    table.set("write.data.path", folder + "/present");
    ContentFile present = table.write(2, 0);
    ContentFile sibling = Fixtures.data(table.touch("../t2/data/a"), 0);
    ContentFile imported = Fixtures.data(table.touch("landing/a"), 0);
    table.alter(
        Ownership.recordImport(
            table.latest().metadata(), List.of(table.location() + "/landing/", folder.toString())));
    table.append(present, sibling, imported);
    table.deletePartition(0);

    expire(ALL_BUT_HEADS);

    assertThat(List.of(present, sibling, imported))
        .map(file -> STORAGE.isFile(file.path()))
        .containsExactly(false, true, true);
    table.append(sibling, imported);
    Purge.run(table.latest());
    assertThat(List.of(sibling, imported)).allMatch(file -> STORAGE.isFile(file.path()));
  }

  @Test
  void aFormerDataFolderIsStillTheTablesOwn() {
    table.set("write.data.path", folder + "/former");
    ContentFile former = table.write(1, 0);
    table.append(former);
    table.set("write.data.path", folder + "/present");
    table.deletePartition(0);

    expire(ALL_BUT_HEADS);

    assertThat(new File(former.path())).doesNotExist();
  }

  @Test
  void theRecordOfImportsIsBounded() {
    List<String> sources =
        IntStream.range(0, 500).mapToObj(i -> table.location() + "/landing/day=" + i).toList();
    table.alter(Ownership.recordImport(table.latest().metadata(), sources));
    Ownership ownership = new Ownership(table.latest());

    assertThat(table.latest().metadata().properties().get(Ownership.IMPORTED_FROM).split(","))
        .hasSizeLessThanOrEqualTo(64);
    assertThat(sources).noneMatch(source -> ownership.owns(source + "/f"));
    assertThat(ownership.owns(table.location() + "/data/f")).isTrue();
  }

  @Test
  void aKeptManifestThatCannotBeReadStopsAllDeleting() {
    table.append(file(0));
    table.deletePartition(0);
    Snapshot head = table.append(file(1));
    Table latest = table.latest();
    String manifest = Manifests.of(latest.metadata(), STORAGE).list(head).get(0).path();
    STORAGE.overwrite(manifest, new byte[9]);
    Manifests.clearCache();
    Set<String> before = table.stored();

    assertThatThrownBy(() -> expire(ALL_BUT_HEADS)).hasMessageContaining(manifest);
    assertThat(table.stored()).containsAll(before);
  }

  @Test
  void aSnapshotWhoseListIsLostCanStillExpire() {
    Snapshot damaged = table.append(file(0));
    table.append(file(1));
    STORAGE.delete(List.of(damaged.manifestList()));
    Manifests.clearCache();

    assertThat(TableCheck.of(expire(ALL_BUT_HEADS).table()).damage(false)).isEmpty();
  }

  @Test
  void aTagMadeMeanwhileKeepsItsFiles() {
    ContentFile file = file(0);
    Snapshot first = table.append(file);
    table.deletePartition(0);
    Expiry planned = new Expiry(table.latest(), ALL_BUT_HEADS, CopyingWorkers.ALWAYS);
    table.alter(List.of(new Change.SetRef("late", Ref.tag(first.id()))));

    assertThat(planned.run(false).files()).isEmpty();
    assertThat(table.latest().metadata().snapshots()).hasSize(2);
  }

  @Test
  void isRefusedWhereAnotherTableMayOwnTheFiles() {
    table.set("gc.enabled", "false");

    assertThatThrownBy(() -> expire(ALL_BUT_HEADS)).hasMessageContaining("gc.enabled is false");
  }

  @Test
  void cleaningKeepsTheSchemaThatTypesALiveEqualityDelete() {
    table.alter(Changes.spec(table.latest().metadata(), spec -> spec.drop("p")));
    Partition none = Partition.of(1);
    table.alter(Changes.schema(table.latest().metadata(), schema -> schema.drop(List.of("ts"))));
    Snapshot read = table.append(Fixtures.data(table.touch("data/a"), none, 0));
    table.commit(
        Operation.changeRows(Read.of(read, Truth.FALSE, Read.Isolation.SNAPSHOT))
            .add(List.of(Fixtures.equalityDeletes(table.touch("data/b"), none))));
    table.alter(Changes.schema(table.latest().metadata(), schema -> schema.drop(List.of("id"))));
    table.append(Fixtures.data(table.touch("data/c"), none, 0));

    TableMetadata cleaned =
        expire(new Retention(Long.MAX_VALUE, 1, Set.of(), true)).table().metadata();

    assertThat(cleaned.specs()).extracting(spec -> spec.id()).containsExactly(1);
    assertThat(cleaned.schemas()).extracting(schema -> schema.id()).containsExactly(1, 2);
  }
}

package dev.serac.maintain.check;

import static dev.serac.maintain.SmallTable.STORAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.serac.catalog.Table;
import dev.serac.commit.Fixtures;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.maintain.SmallTable;
import dev.serac.maintain.check.Finding.Kind;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.ManifestFile.Count;
import dev.serac.manifest.ManifestFile.FieldSummary;
import dev.serac.manifest.ManifestList;
import dev.serac.manifest.ManifestWriter;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.partition.Partition;
import dev.serac.schema.Values;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableCheckTest {
  private SmallTable table;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    table = new SmallTable(folder, 3, "db", "t");
  }

  private List<Finding> check(boolean deep) {
    return TableCheck.of(table.latest()).run(deep);
  }

  /** Makes the head snapshot list other manifests, as a faulty writer might have. */
  private void forge(List<ManifestFile> manifests) {
    Table latest = table.latest();
    Snapshot head = Fixtures.head(latest);
    STORAGE.delete(List.of(head.manifestList()));
    ManifestList.assign(STORAGE, latest.metadata(), head.sequenceNumber(), manifests)
        .write(STORAGE, head.manifestList(), head.id(), head.parentId());
  }

  @Test
  void aSoundTableHasNoFindings() {
    assertThat(check(true)).isEmpty();
    table.append(table.write(1, 1), table.write(2, 2));
    table.deletePartition(1);

    assertThat(check(true)).isEmpty();
  }

  @Test
  void findsLostAndResizedFilesOfAnySnapshot() {
    ContentFile old = table.write(1, 1);
    ContentFile live = table.write(2, 2);
    Snapshot first = table.append(old, live);
    table.deletePartition(1);
    STORAGE.delete(List.of(old.path()));
    STORAGE.overwrite(live.path(), new byte[3]);

    assertThat(check(true))
        .extracting(Finding::kind, Finding::file)
        .containsExactlyInAnyOrder(
            tuple(Kind.MISSING_FILE, old.path()), tuple(Kind.WRONG_LENGTH, live.path()));

    STORAGE.overwrite(first.manifestList(), new byte[3]);
    assertThat(check(false))
        .singleElement()
        .matches(
            found ->
                found.kind() == Kind.UNREADABLE_FILE
                    && found.detail().contains(first.manifestList()));
  }

  @Test
  void onlyADeepCheckComparesEntriesWithTheirFiles() {
    ContentFile bounds = table.write(5, 1);
    ContentFile count = table.write(5, 2);
    ContentFile strayed = table.write(5, 3);
    ContentFile garbage = Fixtures.data(table.touch("data/garbage"), 4);
    ColumnMetrics tooLow =
        new ColumnMetrics(null, 1L, 0L, null, Values.toBinary(0L), Values.toBinary(4L));
    table.append(
        bounds.withMetrics(new FileMetrics(1, bounds.sizeInBytes(), Map.of(1, tooLow), List.of())),
        count.withMetrics(FileMetrics.of(2, count.sizeInBytes())),
        ContentFile.data(
            strayed.path(), FileFormat.PARQUET, Partition.of(0, 9), strayed.metrics(), null),
        garbage);

    assertThat(check(false)).isEmpty();
    assertThat(check(true))
        .extracting(Finding::kind, Finding::file)
        .containsExactly(
            tuple(Kind.WRONG_STATISTICS, bounds.path()),
            tuple(Kind.WRONG_STATISTICS, count.path()),
            tuple(Kind.WRONG_PARTITION, strayed.path()),
            tuple(Kind.UNREADABLE_FILE, garbage.path()));
  }

  @Test
  void findsBrokenInvariantsAmongLiveFiles() {
    ContentFile file = Fixtures.data(table.touch("data/a"), 1).withFirstRowId(0L);
    Snapshot head = table.append(file);
    ManifestWriter writer =
        new ManifestWriter(
            STORAGE,
            table.latest().metadata(),
            head.id(),
            () -> table.location() + "/" + UUID.randomUUID());
    writer.add(ManifestEntry.added(head.id(), file));
    writer.add(ManifestEntry.added(head.id(), file));
    writer.add(ManifestEntry.added(head.id(), Fixtures.deletes(3, table.touch("data/v1"), file)));
    writer.add(
        ManifestEntry.added(head.id(), 7, Fixtures.deletes(3, table.touch("data/v2"), file)));
    forge(writer.finish());

    assertThat(check(false))
        .extracting(Finding::kind)
        .contains(
            Kind.DUPLICATE_FILE,
            Kind.WRONG_DELETES,
            Kind.WRONG_ROW_IDS,
            Kind.WRONG_SEQUENCE_NUMBER,
            Kind.WRONG_SNAPSHOT_SUMMARY);
  }

  @Test
  void findsAListThatMisdescribesItsManifest() {
    Snapshot head = table.append(table.write(1, 1));
    ManifestFile real = Manifests.of(table.latest().metadata(), STORAGE).list(head).get(0);
    Count none = new Count(0, 0L);
    FieldSummary other = new FieldSummary(false, false, Values.toBinary(2), Values.toBinary(2));
    forge(
        List.of(
            new ManifestFile(
                real.path(),
                real.length(),
                0,
                false,
                1,
                1,
                head.id(),
                none,
                none,
                none,
                List.of(other),
                0L)));

    assertThat(check(false))
        .extracting(Finding::kind)
        .containsExactly(Kind.WRONG_MANIFEST_SUMMARY, Kind.WRONG_MANIFEST_SUMMARY);
  }
}

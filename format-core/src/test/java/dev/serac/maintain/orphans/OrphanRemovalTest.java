package dev.serac.maintain.orphans;

import static dev.serac.maintain.SmallTable.STORAGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.catalog.Table;
import dev.serac.commit.Fixtures;
import dev.serac.commit.Operation;
import dev.serac.commit.Read;
import dev.serac.filter.Truth;
import dev.serac.maintain.SmallTable;
import dev.serac.maintain.orphans.OrphanSearch.Mismatch;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Change;
import dev.serac.metadata.MetadataWriter;
import dev.serac.metadata.PartitionStatisticsFile;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.StatisticsFile;
import dev.serac.storage.CopyingWorkers;
import dev.serac.storage.FileInfo;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrphanRemovalTest {
  private static final OrphanSearch ANY_AGE = OrphanSearch.olderThan(Long.MAX_VALUE);

  @TempDir Path folder;
  private SmallTable table;
  private String orphan;

  @BeforeEach
  void createTable() {
    table = new SmallTable(folder, 2, "db", "t");
    orphan = table.touch("data/p=1/orphan.parquet");
  }

  private List<String> remove(OrphanSearch search) {
    return new OrphanRemoval(table.latest(), search, CopyingWorkers.ALWAYS)
        .run(false).stream().map(FileInfo::path).toList();
  }

  private Snapshot append(String recordedPath) {
    return table.append(Fixtures.data(recordedPath, 0));
  }

  private static OrphanSearch in(String location) {
    return new OrphanSearch(
        Long.MAX_VALUE, location, null, true, Map.of(), Map.of(), Mismatch.ERROR);
  }

  @Test
  void leavesOnlyWhatIsReachable() {
    table.set("write.metadata.previous-versions-max", "1");
    append(table.touch("data/p=0/a"));
    table.deletePartition(0);
    append(table.touch("data/p=0/b"));
    String namesake = table.touch("data/p=1/b");
    table.touch("metadata/unfinished.metadata.json");

    assertThat(new OrphanRemoval(table.latest(), ANY_AGE, CopyingWorkers.ALWAYS).run(true))
        .hasSize(6);
    assertThat(remove(ANY_AGE)).hasSize(6).contains(orphan, namesake);
    assertThat(table.stored()).isEqualTo(table.reachable());
    assertThat(new File(table.location(), "metadata/version-hint.text")).exists();
  }

  @Test
  void aLocationThatNamesNoFolderIsRefused() {
    for (String location : List.of("", " ", "/", "./")) {
      assertThatThrownBy(() -> in(location)).hasMessageContaining("location is '" + location);
    }
  }

  @Test
  void statisticsAndDeleteFilesStay() {
    ContentFile rows = Fixtures.data(table.touch("data/a"), 0);
    Snapshot first = table.append(rows);
    table.commit(
        Operation.changeRows(Read.of(first, Truth.TRUE, Read.Isolation.SNAPSHOT))
            .add(List.of(Fixtures.deletes(2, table.touch("data/dead"), rows))));
    table.alter(
        List.of(
            new Change.SetStatistics(
                new StatisticsFile(
                    first.id(), table.touch("metadata/ndv.stats"), 100, 4, List.of())),
            new Change.SetPartitionStatistics(
                new PartitionStatisticsFile(
                    first.id(), table.touch("metadata/partitions.parquet"), 100))));
    assertThat(remove(ANY_AGE)).containsExactly(orphan);
  }

  @Test
  void youngFilesStay() {
    assertThat(new File(orphan).setLastModified(1000)).isTrue();
    table.touch("data/in-flight");

    assertThat(remove(OrphanSearch.olderThan(2000))).containsExactly(orphan);
  }

  @Test
  void aFileCommittedAfterTheTableWasLoadedStays() {
    Table stale = table.latest();
    append(orphan);

    assertThat(new OrphanRemoval(stale, ANY_AGE, CopyingWorkers.ALWAYS).run(false)).isEmpty();
  }

  @Test
  void noSpellingOfANeededPathMakesItAnOrphan() throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of(table.location()));
    append("file:" + table.touch("data/a"));
    append("file://" + table.touch("data/b").replace("/data/", "//data/./"));
    append("FILE://" + table.touch("data/c d/e f").replace(" ", "%20"));
    append(table.touch("data/g%20h"));
    table.touch("data/i");
    append(link + "/data/i");
    table.touch("data/j");
    append("db/t/data/j");

    assertThat(remove(ANY_AGE)).containsExactly(orphan);
  }

  @Test
  void anotherSchemeOrHostStopsItUnlessTheUserDecides() {
    append("s3a://one/t/data/a");
    FileInfo same = new FileInfo("s3://one/t/data/a", 1, 0, false);
    FileInfo doubtful = new FileInfo("s3://two/t/data/a", 1, 0, false);
    FileInfo sibling = new FileInfo("s3://two/t2/data/b", 1, 0, false);

    assertThat(preview(same, Map.of(), Mismatch.ERROR)).isEmpty();
    assertThat(preview(sibling, Map.of(), Mismatch.ERROR)).isEmpty();
    assertThatThrownBy(() -> preview(doubtful, Map.of(), Mismatch.ERROR))
        .hasMessageContainingAll(doubtful.path(), "s3a://one");
    assertThat(preview(doubtful, Map.of("One, two", "bucket"), Mismatch.DELETE)).isEmpty();
    assertThat(preview(doubtful, Map.of(), Mismatch.IGNORE)).isEmpty();
    assertThat(preview(doubtful, Map.of(), Mismatch.DELETE)).containsExactly(doubtful);
  }

  /** Judges a path without opening it. */
  private List<FileInfo> preview(FileInfo file, Map<String, String> authorities, Mismatch mode) {
    OrphanSearch search =
        new OrphanSearch(1, "/t", List.of(file), false, Map.of(), authorities, mode);
    return new OrphanRemoval(table.latest(), search, CopyingWorkers.ALWAYS).run(true);
  }

  @Test
  void hiddenFilesCheckpointsAndNestedTablesStay() {
    List.of(
            "_SUCCESS",
            "data/.a.crc",
            "_scratch/a",
            "job/metadata",
            "job/offsets/0",
            "job/commits/0",
            "job/state/0/0/1.delta")
        .forEach(table::touch);
    SmallTable nested = new SmallTable(folder, 2, "db", "t", "inner");
    nested.append(nested.write(1, 1));

    assertThat(remove(ANY_AGE)).containsExactly(orphan);
  }

  @Test
  void anotherTableInTheSameFolderStopsIt() {
    SmallTable other = new SmallTable(folder, 2, "db", "other");
    String foreign = table.location() + "/metadata/00001-a.gz.metadata.json";
    STORAGE.write(foreign, MetadataWriter.write(other.latest().metadata(), true));
    other.append(other.write(1, 1));

    assertThatThrownBy(() -> remove(ANY_AGE)).hasMessageContainingAll(foreign, "another table");
    assertThatThrownBy(() -> remove(in(table.location() + "/data"))).hasMessageContaining(foreign);
    STORAGE.delete(List.of(foreign));
    assertThatThrownBy(() -> remove(in(other.location() + "/data/p=1")))
        .hasMessageContaining("another table");
    assertThatThrownBy(() -> remove(in(other.location()))).hasMessageContaining("another table");
    assertThat(new File(orphan)).exists();
  }

  @Test
  void aNewerVersionInAnotherCatalogStopsIt() {
    String current = table.latest().metadata().metadataFile();
    String json = new String(STORAGE.readAll(current, -1), UTF_8);
    String fork = table.location() + "/metadata/00007-a.metadata.json";
    STORAGE.overwrite(
        current, json.replaceFirst("(\"last-updated-ms\":)\\d+", "$11000").getBytes(UTF_8));
    STORAGE.write(fork, json.replaceFirst("(\"last-updated-ms\":)\\d+", "$12000").getBytes(UTF_8));

    assertThatThrownBy(() -> remove(ANY_AGE)).hasMessageContainingAll(fork, "newer version");
  }

  @Test
  void theFilesOfADroppedTableStayWhileItCanBeRegistered() {
    String old = table.touch("data/old");
    append(old);
    table.latest().catalog().drop(table.latest().name());
    table = new SmallTable(folder, 2, "db", "t");

    assertThat(remove(ANY_AGE)).containsExactly(orphan);
    STORAGE.delete(table.stored().stream().filter(path -> path.contains("/dropped-")).toList());
    assertThat(remove(ANY_AGE)).contains(old);
  }

  @Test
  void aLostManifestListStopsIt() {
    Snapshot first = append(table.touch("data/a"));
    table.deletePartition(0);
    STORAGE.delete(List.of(first.manifestList()));
    Manifests.clearCache();
    Set<String> before = table.stored();

    assertThatThrownBy(() -> remove(ANY_AGE)).hasMessageContaining(first.manifestList());
    assertThat(table.stored()).isEqualTo(before);
  }

  @Test
  void isRefusedWhereAnotherTableMayOwnTheFiles() {
    table.set("gc.enabled", "false");

    assertThatThrownBy(() -> remove(ANY_AGE)).hasMessageContaining("gc.enabled is false");
  }
}

package dev.serac.commit;

import static dev.serac.commit.Fixtures.P;
import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.commit;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.commit.Fixtures.deletes;
import static dev.serac.commit.Fixtures.equalityDeletes;
import static dev.serac.commit.Fixtures.files;
import static dev.serac.commit.Fixtures.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.filter.Truth;
import dev.serac.manifest.ContentFile;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Commits beside Apache Iceberg's Java API. */
class CommitInterchangeTest {
  private static final HadoopTables APACHE = new HadoopTables(new Configuration());
  private static final Map<String, String> MERGING =
      Map.of("commit.manifest.min-count-to-merge", "3", "write.summary.partition-limit", "2");

  @TempDir Path warehouse;

  private Table create(String name, int version) {
    return new FileCatalog("files", warehouse.toString(), new LocalStorage(), Settings.EMPTY)
        .create(TableName.of(name), definition(version).withProperties(MERGING));
  }

  private static org.apache.iceberg.Table apache(Table table) {
    return APACHE.load(table.metadata().location());
  }

  private static DataFile dataFile(org.apache.iceberg.Table table, String name, int p) {
    return DataFiles.builder(table.spec())
        .withPath(name)
        .withFormat("parquet")
        .withPartitionPath("p=" + p)
        .withRecordCount(10)
        .withFileSizeInBytes(100)
        .build();
  }

  private static FileMetadata.Builder deleteFile(org.apache.iceberg.Table table, String name) {
    return FileMetadata.deleteFileBuilder(table.spec())
        .withPath(name)
        .withFormat("parquet")
        .withPartitionPath("p=1")
        .withFileSizeInBytes(50);
  }

  private static DeleteFile positionDeletes(org.apache.iceberg.Table table, int version) {
    FileMetadata.Builder file =
        deleteFile(table, "dead")
            .ofPositionDeletes()
            .withRecordCount(1)
            .withReferencedDataFile("e");
    return (version < 3
            ? file
            : file.withFormat("puffin").withContentOffset(4).withContentSizeInBytes(20))
        .build();
  }

  /** Each live data file as Apache Iceberg plans it, with its age and deletes. */
  private static Map<String, String> planned(org.apache.iceberg.Table table) {
    Map<String, String> files = new TreeMap<>();
    table
        .newScan()
        .planFiles()
        .forEach(
            task ->
                files.put(
                    task.file().location(),
                    task.file().dataSequenceNumber()
                        + " "
                        + task.deletes().stream().map(DeleteFile::location).sorted().toList()));
    return files;
  }

  private static Map<String, String> counts(org.apache.iceberg.Table table) {
    Map<String, String> summary = new TreeMap<>(table.currentSnapshot().summary());
    summary
        .keySet()
        .removeIf(
            key ->
                key.startsWith("manifests-")
                    || Set.of("iceberg-version", "entries-processed").contains(key));
    summary.replaceAll((key, value) -> new TreeSet<>(List.of(value.split(","))).toString());
    summary.put("operation", table.currentSnapshot().operation());
    return summary;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theSameOperationsGiveTheSameFilesAndSummaries(int version) {
    Table ours = create("ours", version);
    org.apache.iceberg.Table theirs = apache(create("theirs", version));
    List<Runnable> steps = new ArrayList<>();
    steps.add(
        () -> {
          append(ours, data("a", 1), data("b", 2), data("c", 3));
          theirs
              .newAppend()
              .appendFile(dataFile(theirs, "a", 1))
              .appendFile(dataFile(theirs, "b", 2))
              .appendFile(dataFile(theirs, "c", 3))
              .commit();
        });
    steps.add(
        () -> {
          commit(ours, Operation.replacePartitions(List.of(data("d", 1))));
          theirs.newReplacePartitions().addFile(dataFile(theirs, "d", 1)).commit();
        });
    steps.add(
        () -> {
          commit(ours, Operation.deleteWhere(P.equal(3)));
          theirs.newDelete().deleteFromRowFilter(Expressions.equal("p", 3)).commit();
        });
    steps.add(
        () -> {
          commit(
              ours,
              Operation.rewrite(
                  head(ours.refresh()), List.of(data("d", 1)), List.of(data("e", 1))));
          theirs
              .newRewrite()
              .deleteFile(dataFile(theirs, "d", 1))
              .addFile(dataFile(theirs, "e", 1))
              .dataSequenceNumber(theirs.currentSnapshot().sequenceNumber())
              .commit();
        });
    if (version > 1) {
      steps.add(
          () -> {
            ContentFile e = data("e", 1);
            Read read = Read.of(head(ours.refresh()), Truth.TRUE, Read.Isolation.SNAPSHOT);
            commit(
                ours,
                Operation.changeRows(read)
                    .add(
                        List.of(
                            data("f", 1),
                            deletes(version, "dead", e),
                            equalityDeletes("keys", e.partition()))));
            theirs
                .newRowDelta()
                .addRows(dataFile(theirs, "f", 1))
                .addDeletes(positionDeletes(theirs, version))
                .addDeletes(
                    deleteFile(theirs, "keys").ofEqualityDeletes(1).withRecordCount(2).build())
                .validateFromSnapshot(theirs.currentSnapshot().snapshotId())
                .commit();
          });
    }
    for (Runnable step : steps) {
      step.run();
      org.apache.iceberg.Table read = apache(ours);
      assertThat(planned(read)).isEqualTo(planned(theirs));
      assertThat(counts(read)).isEqualTo(counts(theirs));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theTwoTakeTurnsOnOneTable(int version) {
    Table table = create("t", version);
    org.apache.iceberg.Table apache = apache(table);
    apache.updateProperties().set("write.metadata.compression-codec", "gzip").commit();
    for (int i = 0; i < 3; i++) {
      append(table, data("ours" + i, i));
      apache.newFastAppend().appendFile(dataFile(apache, "theirs" + i, i)).commit();
    }
    commit(table, Operation.deleteWhere(P.equal(1)));
    apache.refresh();

    assertThat(files(table))
        .containsExactly("ours0", "ours2", "theirs0", "theirs2")
        .containsExactlyElementsOf(planned(apache).keySet());
    assertThat(apache.history()).hasSize(7);
    assertThat(apache.currentSnapshot().summary()).containsEntry("total-records", "40");
    if (version == 3) {
      assertThat(apache.newScan().planFiles())
          .extracting(task -> task.file().firstRowId())
          .containsExactlyInAnyOrderElementsOf(
              Fixtures.liveEntries(table, head(table.refresh())).stream()
                  .map(entry -> entry.file().firstRowId())
                  .toList())
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void apacheIcebergsOwnChecksSeeOurCommits() {
    Table table = append(create("t", 2), data("e", 1));
    org.apache.iceberg.Table apache = apache(table);
    RowDelta stale =
        apache
            .newRowDelta()
            .addDeletes(positionDeletes(apache, 2))
            .validateFromSnapshot(head(table).id())
            .validateDataFilesExist(List.of("e"));
    Committer.commit(
        table,
        Operation.rewrite(head(table), List.of(data("e", 1)), List.of(data("f", 1))).build());
    assertThatThrownBy(stale::commit)
        .isInstanceOf(ValidationException.class)
        .hasMessageContaining("missing data files");
  }
}

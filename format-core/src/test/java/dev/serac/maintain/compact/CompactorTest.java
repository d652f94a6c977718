package dev.serac.maintain.compact;

import static dev.serac.data.read.SharedTable.row;
import static org.apache.iceberg.FileFormat.AVRO;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.catalog.Table;
import dev.serac.data.read.RandomRows;
import dev.serac.data.read.SharedTable;
import dev.serac.data.sort.Clustering;
import dev.serac.filter.Filter;
import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.format.ReadCounters;
import dev.serac.metadata.Ref;
import dev.serac.partition.Plain;
import dev.serac.partition.SortOrder;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import dev.serac.schema.Bytes;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Values;
import dev.serac.storage.Workers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactorTest {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "x", Types.IntegerType.get()),
          optional(2, "y", Types.LongType.get()),
          optional(3, "name", Types.StringType.get()),
          optional(4, "d", Types.DoubleType.get()),
          optional(5, "wide", Types.DecimalType.of(30, 2)),
          optional(6, "at", Types.TimestampNanoType.withZone()));
  private static final Map<String, String> ALL = Map.of("rewrite-all", "true");

  @TempDir Path folder;
  private SharedTable table;

  @BeforeEach
  void createTable() {
    table = SharedTable.create(folder, SCHEMA, 3);
  }

  private static List<List<Object>> points(IntStream xs, long y) {
    return xs.mapToObj(x -> row(x, y, null, null, null, null)).toList();
  }

  private static SortOrder.Key ascending(int fieldId) {
    return new SortOrder.Key(fieldId, Plain.IDENTITY, false, true);
  }

  private static Rewritten compact(
      Table table, Clustering clustering, Map<String, String> options) {
    return new Compaction(table, Ref.MAIN, Truth.TRUE, clustering, options, bytes -> Workers.LOCAL)
        .run(false);
  }

  private List<List<Object>> rowsOf(ScanFile file) {
    return SharedTable.drain(
        table.reading(table.type()).open(Split.whole(file), new ReadCounters()), table.type());
  }

  @Test
  void sortsEveryKindOfValueInEitherDirection() {
    List<List<Object>> rows = new RandomRows(1).rows(table.type(), 600);
    table.append(AVRO, rows);
    for (int first = 0; first < SCHEMA.columns().size(); first++) {
      int leading = first;
      int second = (first + 2) % SCHEMA.columns().size();
      SortOrder.Key descending = new SortOrder.Key(leading + 1, Plain.IDENTITY, true, false);
      compact(table.load(), Clustering.sortedBy(List.of(descending, ascending(second + 1))), ALL);

      Comparator<Object> values = Values::compare;
      assertThat(table.read(table.type()))
          .isSortedAccordingTo(
              Comparator.comparing(
                      (List<Object> row) -> row.get(leading),
                      Comparator.nullsLast(values.reversed()))
                  .thenComparing(row -> row.get(second), Comparator.nullsFirst(values)));
    }
    assertThat(table.readByApache()).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void zOrderNarrowsFilesInEachColumnWhateverItsRange() {
    List<List<Object>> grid =
        IntStream.range(0, 32)
            .boxed()
            .flatMap(y -> points(IntStream.range(0, 32), (long) y << 40).stream())
            .toList();
    long size = table.append(AVRO, grid).fileSizeInBytes();
    compact(
        table.load(),
        new Clustering(List.of(), List.of(ascending(1), ascending(2))),
        Map.of("target-file-size-bytes", Long.toString(size / 4 + 1)));

    assertThat(table.files())
        .hasSize(4)
        .allSatisfy(
            file -> {
              assertThat(rowsOf(file).stream().map(row -> row.get(0)).distinct().count())
                  .isBetween(16L, 17L);
              assertThat(rowsOf(file).stream().map(row -> row.get(1)).distinct().count())
                  .isBetween(16L, 17L);
            });
  }

  @Test
  void sortingTakesOnlyFilesThatOverlap() {
    table.append(FileFormat.PARQUET, points(IntStream.of(1, 5), 0));
    table.append(FileFormat.PARQUET, points(IntStream.of(3, 7), 0));
    DataFile touching = table.append(FileFormat.PARQUET, points(IntStream.of(7, 9), 0));
    Clustering byX = Clustering.sortedBy(List.of(ascending(1)));
    Map<String, String> anySize = Map.of("min-file-size-bytes", "0");

    assertThat(compact(table.load(), byX, anySize).files()).isEqualTo(2);
    assertThat(table.files())
        .extracting(file -> file.file().path())
        .hasSize(2)
        .contains(touching.location());
    assertThat(compact(table.load(), byX, anySize).files()).isZero();
  }

  @Test
  void aLongCommonPrefixIsNoOverlap() {
    for (String last : List.of("a", "b")) {
      Bytes name = Bytes.utf8("https://example.org/" + last);
      table.append(FileFormat.PARQUET, List.of(row(null, null, name, null, null, null)));
    }
    assertThat(
            compact(
                    table.load(),
                    Clustering.sortedBy(List.of(ascending(3))),
                    Map.of("min-file-size-bytes", "0"))
                .files())
        .isZero();
  }

  @Test
  void aConflictCostsOnlyItsOwnGroup() throws IOException {
    table.apache().updateSpec().addField("y").commit();
    DataFile changed = table.append(AVRO, points(IntStream.of(1, 2), 0));
    table.append(AVRO, points(IntStream.of(3, 4), 1));
    Table stale = table.load();
    table.commit(table.writeVectors(Map.of(changed, List.of(0L))).get(0));
    table.commit(table.writeKeys(AVRO, SCHEMA.select("x"), List.of(row(3)), null, 1));
    table.append(AVRO, points(IntStream.of(3), 1));

    Rewritten result = compact(stale, null, ALL);
    assertThat(List.of(result.files(), result.addedFiles(), result.failedFiles()))
        .containsExactly(1, 1, 1);
    assertThat(table.readByApache())
        .extracting(row -> row.get(0))
        .containsExactlyInAnyOrder(2, 3, 4);
    assertThat(newFiles()).isEqualTo(1);
  }

  @Test
  void aConflictInEveryGroupFailsUnlessProgressMayBePartial() throws IOException {
    DataFile data = table.append(AVRO, points(IntStream.of(1, 2), 0));
    Table stale = table.load();
    table.commit(table.writeVectors(Map.of(data, List.of(0L))).get(0));

    assertThatThrownBy(() -> compact(stale, null, ALL))
        .hasMessageContaining("deleted rows of " + data.location());
    assertThat(
            compact(stale, null, Map.of("rewrite-all", "true", "partial-progress.enabled", "true"))
                .failedFiles())
        .isEqualTo(1);
    assertThat(newFiles()).isZero();
  }

  @Test
  void partialProgressCommitsGroupsInTheirOrderUpToALimit() {
    table.apache().updateSpec().addField("y").commit();
    for (long y : new long[] {0, 1, 1, 1, 2, 2}) {
      table.append(AVRO, points(IntStream.of(1), y));
    }
    Map<String, String> options =
        Map.of(
            "rewrite-all", "true",
            "partial-progress.enabled", "true",
            "rewrite-job-order", "files-desc",
            "max-files-to-rewrite", "5");
    assertThat(compact(table.load(), null, options).files()).isEqualTo(5);
    assertThat(
            table.metadata().snapshots().stream()
                .skip(6)
                .map(each -> each.summary().get("deleted-data-files")))
        .containsExactly("3", "2");
  }

  @Test
  void partialProgressCompactsEveryGroupStraightAfterAnUpgrade() {
    table = SharedTable.create(folder.resolve("upgraded"), SCHEMA.select("x", "y"), 2);
    table.apache().updateSpec().addField("y").commit();
    for (long y : new long[] {0, 0, 1, 1}) {
      table.append(AVRO, List.of(row(1, y)));
    }
    table.apache().updateProperties().set("format-version", "3").commit();
    Map<String, String> options = Map.of("rewrite-all", "true", "partial-progress.enabled", "true");

    assertThat(compact(table.load(), null, options).files()).isEqualTo(4);
  }

  @Test
  void aSharedDeleteFileGoesWithTheLastFileThatItAppliesTo() {
    table.apache().updateSpec().addField("y").commit();
    table.append(AVRO, points(IntStream.of(1, 2), 0));
    table.append(AVRO, points(IntStream.of(1, 3), 1));
    table.commit(table.writeKeys(AVRO, SCHEMA.select("x"), List.of(row(1)), null, 1));
    Map<String, String> oneFile = Map.of("delete-file-threshold", "1", "max-files-to-rewrite", "1");

    assertThat(compact(table.load(), null, oneFile).droppedDeleteFiles()).isZero();
    assertThat(compact(table.load(), null, oneFile).droppedDeleteFiles()).isEqualTo(1);
    assertThat(table.readByApache()).extracting(row -> row.get(0)).containsExactlyInAnyOrder(2, 3);
  }

  @Test
  void movesRowsToTheCurrentSpec() {
    table.append(AVRO, points(IntStream.of(4, 1), 0));
    table.append(AVRO, points(IntStream.of(3, 2), 1));
    table.append(AVRO, points(IntStream.of(0), 0));
    table.apache().updateSpec().addField("y").commit();
    compact(table.load(), Clustering.sortedBy(List.of(ascending(1))), ALL);
    assertThat(table.files())
        .extracting(this::rowsOf)
        .containsExactlyInAnyOrder(points(IntStream.of(0, 1, 4), 0), points(IntStream.of(2, 3), 1));
  }

  @Test
  void optionsChooseTheSpecAgeAndGroupsOfNewFiles() {
    for (int x = 0; x < 4; x++) {
      table.append(AVRO, points(IntStream.of(x), x));
    }
    table.apache().updateSpec().addField("y").commit();
    compact(
        table.load(),
        null,
        Map.of(
            "rewrite-all", "true",
            "output-spec-id", "0",
            "use-starting-sequence-number", "false",
            "max-file-group-input-files", "2",
            "partial-progress.enabled", "true",
            "partial-progress.max-commits", "1"));
    assertThat(table.files())
        .hasSize(2)
        .allMatch(file -> file.file().partition().specId() == 0)
        .allMatch(file -> file.entry().dataSequenceNumber() == 5);
  }

  @Test
  void theDeleteRatioChoosesFilesAndDanglingDeletesGoOnRequest() {
    table.apache().updateSpec().addField("y").commit();
    DataFile data = table.append(AVRO, points(IntStream.range(0, 10), 0));
    table.commit(table.writeVectors(Map.of(data, List.of(0L))).get(0));
    assertThat(compact(table.load(), null, Map.of()).files()).isZero();
    assertThat(compact(table.load(), null, Map.of("delete-ratio-threshold", "0.05")).files())
        .isEqualTo(1);

    DataFile gone = table.writeData(AVRO, points(IntStream.of(1), 0)).get(0);
    table.commit(table.writeVectors(Map.of(gone, List.of(0L))).get(0));
    assertThat(compact(table.load(), null, Map.of()).droppedDeleteFiles()).isZero();
    assertThat(
            compact(table.load(), null, Map.of("remove-dangling-deletes", "true"))
                .droppedDeleteFiles())
        .isEqualTo(1);
    assertThat(table.readByApache()).hasSize(9);
  }

  @Test
  void aGlobalEqualityDeleteIsNotDanglingWhenAllDataIsPartitioned() {
    table.apache().updateSpec().addField("y").commit();
    table.append(AVRO, points(IntStream.range(0, 10), 0));
    table.apache().updateSpec().removeField("y").commit();
    table.commit(table.writeKeys(AVRO, SCHEMA.select("x"), List.of(row(3)), null, 1));
    assertThat(
            compact(table.load(), null, Map.of("remove-dangling-deletes", "true"))
                .droppedDeleteFiles())
        .isZero();
    assertThat(table.readByApache()).hasSize(9);
  }

  @Test
  void aWrongRowCountStopsTheCommit() throws IOException {
    DataFile data = table.writeData(AVRO, points(IntStream.of(1, 2), 0)).get(0);
    table
        .apache()
        .newAppend()
        .appendFile(DataFiles.builder(table.apache().spec()).copy(data).withRecordCount(3).build())
        .commit();
    assertThatThrownBy(() -> compact(table.load(), null, ALL))
        .hasMessageContainingAll("3 rows", data.location());
    assertThat(newFiles()).isZero();
  }

  /** Only compaction writes Parquet in the tests that ask. */
  private long newFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).count();
    }
  }

  @Test
  void zOrderTakesFullFilesThatPileUpAndThenLeavesThemAlone() {
    Random random = new Random(1);
    for (int file = 0; file < 6; file++) {
      table.append(
          FileFormat.PARQUET,
          Stream.generate(
                  () ->
                      row(
                          random.nextInt(),
                          random.nextLong(),
                          null,
                          random.nextGaussian(),
                          null,
                          null))
              .limit(400)
              .toList());
    }
    for (List<SortOrder.Key> keys :
        List.of(
            List.of(ascending(1), ascending(2)),
            List.of(ascending(1), ascending(2), ascending(4)))) {
      Clustering curve = new Clustering(List.of(), keys);
      Map<String, String> anySize = Map.of("min-file-size-bytes", "0");
      if (keys.size() == 2) {
        assertThat(compact(table.load(), curve, anySize).files()).isEqualTo(6);
      }
      for (int fileCount : List.of(5, 7, 13, 40)) {
        long bytes = table.files().stream().mapToLong(FileChooser::length).sum();
        compact(
            table.load(),
            curve,
            Map.of(
                "rewrite-all",
                "true",
                "target-file-size-bytes",
                Long.toString(bytes / fileCount),
                "max-file-size-bytes",
                "1000000"));
        assertThat(table.files()).hasSize(fileCount);
        assertThat(compact(table.load(), curve, anySize).files()).isZero();
      }
    }
  }

  @Test
  void aFilterPicksWholeFilesWhoseLiveRowsKeepTheirLineage() {
    DataFile picked = table.append(FileFormat.PARQUET, points(IntStream.of(3, 1, 2), 0));
    table.append(FileFormat.PARQUET, points(IntStream.of(9), 0));
    table.commit(table.writeVectors(Map.of(picked, List.of(2L))).get(0));
    Filter one = Term.of(table.metadata().schema(), "x").equal(1);

    for (Clustering order : Arrays.asList(null, Clustering.sortedBy(List.of(ascending(1))))) {
      assertThat(
              new Compaction(table.load(), Ref.MAIN, one, order, ALL, bytes -> Workers.LOCAL)
                  .run(false)
                  .files())
          .isEqualTo(1);
      assertThat(
              table.read(
                  table.column("x"),
                  ReservedFields.ROW_ID,
                  ReservedFields.LAST_UPDATED_SEQUENCE_NUMBER))
          .containsExactlyInAnyOrder(row(3, 0L, 1L), row(1, 1L, 1L), row(9, 3L, 2L));
    }
  }

  @Test
  void sortsLongKeysAcrossManyBuckets() {
    Random random = new Random(2);
    List<List<Object>> rows =
        IntStream.range(0, 20_000)
            .mapToObj(
                i ->
                    row(
                        i,
                        null,
                        Bytes.utf8("x".repeat(200) + "\0".repeat(i % 3) + random.nextInt(500)),
                        null,
                        null,
                        null))
            .toList();
    table.append(FileFormat.PARQUET, rows);
    compact(table.load(), Clustering.sortedBy(List.of(ascending(3), ascending(1))), ALL);

    List<List<Object>> expected =
        rows.stream().sorted(Comparator.comparing(row -> (Bytes) row.get(2))).toList();
    assertThat(table.read(table.type()).equals(expected)).isTrue();
  }
}

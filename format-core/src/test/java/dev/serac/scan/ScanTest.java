package dev.serac.scan;

import static dev.serac.manifest.ApacheTable.STORAGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.filter.Filter;
import dev.serac.filter.Term;
import dev.serac.format.ColumnMetrics;
import dev.serac.manifest.ApacheTable;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.Descriptions;
import dev.serac.manifest.Manifests;
import dev.serac.manifest.RandomHistory;
import dev.serac.metadata.Changes;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Bytes;
import dev.serac.schema.Primitive;
import dev.serac.schema.Values;
import dev.serac.storage.CopyingWorkers;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanTest {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "i", Types.IntegerType.get()),
          optional(2, "d", Types.DoubleType.get()),
          optional(3, "f", Types.FloatType.get()),
          optional(4, "m", Types.DecimalType.of(9, 2)),
          optional(5, "day", Types.DateType.get()),
          optional(6, "s", Types.StructType.of(optional(7, "x", Types.DoubleType.get()))));
  private static final Metrics NO_STATISTICS = new Metrics(10L, null, null, null, null);

  @TempDir Path folder;
  private ApacheTable apache;

  private void create(PartitionSpec.Builder spec) {
    apache = new ApacheTable(folder, 2, spec.build());
  }

  private static PartitionSpec.Builder spec() {
    return PartitionSpec.builderFor(SCHEMA);
  }

  private List<String> may(Filter filter) {
    return paths(apache.scan().filter(filter).plan().files());
  }

  private List<String> must(Filter filter) {
    return paths(
        apache.scan().filter(filter).plan().files().stream()
            .filter(ScanFile::allRowsMatch)
            .toList());
  }

  private static List<String> paths(List<ScanFile> files) {
    return files.stream().map(file -> file.file().path()).toList();
  }

  @Test
  void aTableWithoutCommitsHasNoFiles() {
    create(spec());

    assertThat(apache.scan().plan()).isEqualTo(new ScanPlan(List.of(), new ScanCounts(0, 0, 0, 0)));
  }

  @Test
  void missingStatisticsProveNothing() {
    create(spec());
    String unknown = apache.append(NO_STATISTICS);
    String nulls = apache.append(apache.metrics("i", 10, null, null, null));
    String ones = apache.append(apache.metrics("i", 0, null, 1, 1));
    Term i = apache.column("i");

    assertThat(may(i.equal(1))).containsExactly(ones, unknown);
    assertThat(must(i.equal(1))).containsExactly(ones);
    assertThat(may(i.isNull())).containsExactly(nulls, unknown);
    assertThat(must(i.isNull())).containsExactly(nulls);
  }

  @Test
  void aFileMayHoldNaNUnlessItsCountIsZero() {
    create(spec());
    String uncounted = apache.append(apache.metrics("d", 0, null, 1.0, 1.0));
    String withNaN = apache.append(apache.metrics("d", 0, 1L, 1.0, 1.0));
    String without = apache.append(apache.metrics("d", 0, 0L, -0.0, -0.0));

    assertThat(may(apache.column("d").greaterThan(5.0))).containsExactly(withNaN, uncounted);
    assertThat(must(apache.column("d").lessThan(5.0))).containsExactly(without);
    assertThat(must(apache.column("d").equal(0.0))).containsExactly(without);
  }

  @Test
  void distrustsAZeroNullCountOfADoubleInAnOptionalStruct() {
    create(spec());
    String file = apache.append(apache.metrics("s.x", 0, 0L, 1.0, 1.0));

    assertThat(may(apache.column("s", "x").isNull())).containsExactly(file);
    assertThat(must(apache.column("s", "x").equal(1.0))).isEmpty();
    assertThat(may(apache.column("s", "x").equal(2.0))).isEmpty();
  }

  @Test
  void boundsFromBeforeAPromotionStillPrune() {
    create(spec());
    String ints = apache.append(apache.metrics("i", 0, null, -7, -5));
    String floats = apache.append(apache.metrics("f", 0, 0L, -1.5f, 2.5f));
    String decimals =
        apache.append(
            apache.metrics("m", 0, null, new BigDecimal("-300.00"), new BigDecimal("-2.00")));
    assertThat(must(apache.column("m").lessThan(-1))).containsExactly(decimals);
    apache
        .table()
        .updateSchema()
        .updateColumn("i", Types.LongType.get())
        .updateColumn("f", Types.DoubleType.get())
        .updateColumn("m", Types.DecimalType.of(30, 2))
        .commit();

    assertThat(must(apache.column("i").atMost(-5L))).containsExactly(ints);
    assertThat(must(apache.column("f").atLeast(-1.5))).containsExactly(floats);
    assertThat(must(apache.column("m").lessThan(-1))).containsExactly(decimals);
    assertThat(may(apache.column("i").equal(-4L))).doesNotContain(ints);
  }

  @Test
  void boundsInDaysPruneADateThatBecameATimestamp() {
    apache = new ApacheTable(folder, 3, spec().build());
    String file = apache.append(apache.metrics("day", 0, null, -1, 2));
    TableMetadata before = apache.metadata();
    TableMetadata after =
        before.apply(
            Changes.schema(before, edit -> edit.widen(List.of("day"), Primitive.TIMESTAMP)), 0);
    Scan scan = Scan.of(after, STORAGE, after.currentSnapshot().orElseThrow());
    Term day = Term.of(after.schema(), "day");
    long lastMicros = TimeUnit.DAYS.toMicros(2);

    assertThat(paths(scan.filter(day.atLeast(lastMicros)).plan().files())).containsExactly(file);
    assertThat(scan.filter(day.greaterThan(lastMicros)).plan().files()).isEmpty();
  }

  @Test
  void eachFileKeepsItsOwnSplitOffsetsAndPartitionBytes() {
    Schema schema = new Schema(optional(1, "b", Types.BinaryType.get()));
    apache = new ApacheTable(folder, 2, PartitionSpec.builderFor(schema).identity("b").build());
    AppendFiles append = apache.table().newFastAppend();
    // More than one batch of the decoder, which reuses its buffers.
    int files = 5000;
    for (int i = 0; i < files; i++) {
      DataFile file = apache.dataFile(NO_STATISTICS, ByteBuffer.wrap(("p" + i).getBytes(UTF_8)));
      append.appendFile(
          DataFiles.builder(apache.table().spec())
              .copy(file)
              .withFileSizeInBytes(2L * files)
              .withSplitOffsets(List.of(4L, 5L + i))
              .build());
    }
    append.commit();

    List<ContentFile> planned = apache.scan().plan().files().stream().map(ScanFile::file).toList();
    assertThat(planned)
        .hasSize(files)
        .allSatisfy(
            file ->
                assertThat(file.partition().values())
                    .containsExactly(Bytes.utf8("p" + (file.metrics().splitOffsets().get(1) - 5))));
    assertThat(planned).extracting(ContentFile::partition).doesNotHaveDuplicates();
  }

  @Test
  void anOldSnapshotIsPrunedInItsOwnTypes() {
    create(spec().identity("i"));
    apache.append(apache.metrics("i", 0, null, 1, 1), 1);
    String two = apache.append(apache.metrics("i", 0, null, 2, 2), 2);
    Filter asInt = apache.column("i").equal(2);
    apache.table().updateSchema().updateColumn("i", Types.LongType.get()).commit();

    assertThat(may(asInt)).containsExactly(two);
    assertThat(may(apache.column("i").equal(2L))).containsExactly(two);
  }

  @Test
  void theNullPartitionMatchesNoComparison() {
    create(spec().identity("i"));
    apache.append(NO_STATISTICS, (Object) null);
    apache.append(NO_STATISTICS, 1);
    String two = apache.append(NO_STATISTICS, 2);
    Filter filter = Filter.or(apache.column("i").notEqual(1), apache.column("i").equal(9));

    assertThat(may(filter)).containsExactly(two);
    assertThat(must(filter)).containsExactly(two);
    assertThat(apache.scan().filter(filter).plan().counts()).isEqualTo(new ScanCounts(1, 2, 2, 0));
  }

  @Test
  void eachManifestIsPrunedByItsOwnSpec() {
    create(spec().month("day"));
    String july = apache.append(NO_STATISTICS, 678);
    apache.append(NO_STATISTICS, 679);
    apache.table().updateSpec().removeField("day_month").addField(Expressions.year("day")).commit();
    String year = apache.append(NO_STATISTICS, 56);
    apache.append(NO_STATISTICS, 57);
    Term day = apache.column("day");
    Filter inJuly =
        Filter.and(day.atLeast(LocalDate.of(2026, 7, 1)), day.lessThan(LocalDate.of(2026, 8, 1)));

    assertThat(may(inJuly)).containsExactly(year, july);
    assertThat(must(inJuly)).containsExactly(july);
  }

  @Test
  void readsPartitionsWhoseSourceWasDropped() {
    create(spec().identity("i"));
    apache.append(NO_STATISTICS, 4);
    apache.table().updateSpec().removeField("i").commit();
    apache.table().updateSchema().deleteColumn("i").commit();

    assertThat(apache.scan().plan().files().get(0).file().partition().values()).containsExactly(4);
    assertThat(apache.metadata().unionPartitionType().fields()).isEmpty();
  }

  @Test
  void filesCarryOnlyTheStatisticsThatWereAskedFor() {
    create(spec());
    apache.append(apache.metrics("i", 2, null, 1, 5));
    Scan scan = apache.scan().filter(apache.column("i").equal(3));

    assertThat(scan.plan().files().get(0).file().metrics().columns()).isEmpty();
    assertThat(scan.withStatistics(Set.of(1, 2)).plan().files().get(0).file().metrics().columns())
        .isEqualTo(
            Map.of(
                1, new ColumnMetrics(80L, 10L, 2L, null, Values.toBinary(1), Values.toBinary(5))));
  }

  @Test
  void aFilterLeavesEqualityDeletesOutOnlyOnRequestAndOnlyByTheirKeys() {
    create(spec());
    DataFile data = apache.dataFile(NO_STATISTICS);
    apache.table().newAppend().appendFile(data).commit();
    apache
        .table()
        .newRowDelta()
        .addDeletes(
            apache
                .deleteFile(apache.table().spec(), null)
                .ofEqualityDeletes(1)
                .withMetrics(apache.metrics("i", 0, null, 1, 2))
                .build())
        .addDeletes(
            apache
                .deleteFile(apache.table().spec(), null)
                .ofEqualityDeletes(2)
                .withMetrics(apache.metrics("i", 0, null, 1, 2))
                .build())
        .commit();
    Scan scan = apache.scan().filter(apache.column("i").equal(9));

    assertThat(scan.plan().files().get(0).deletes()).hasSize(2);
    assertThat(scan.forMatchingRowsOnly().plan().files().get(0).deletes())
        .extracting(delete -> delete.file().equalityIds())
        .containsExactly(List.of(2));
  }

  @Test
  void planningAgainReadsNothing() {
    create(spec());
    String file = apache.append(apache.metrics("i", 0, null, 1, 5));
    assertThat(may(apache.column("i").equal(9))).isEmpty();
    STORAGE.walk(folder.toString(), found -> STORAGE.delete(List.of(found.path())));

    assertThat(may(apache.column("i").equal(3))).containsExactly(file);
    assertThat(may(apache.column("d").equal(3.0))).containsExactly(file);
  }

  @Test
  void otherMachinesPlanTheSameFilesInTheListedOrder() {
    apache = RandomHistory.write(folder, 2, 3, 5);
    TableMetadata metadata = apache.metadata();
    Snapshot snapshot = metadata.currentSnapshot().orElseThrow();
    Manifests manifests = apache.manifests();

    ScanPlan plan = apache.scan().plan(CopyingWorkers.ALWAYS);

    assertThat(Descriptions.of(plan)).isEqualTo(Descriptions.of(apache.scan().plan()));
    assertThat(plan.files()).allMatch(file -> file.file().metrics().columns().isEmpty());
    assertThat(paths(plan.files()))
        .isEqualTo(
            manifests.list(snapshot).stream()
                .flatMap(file -> manifests.entries(file).stream())
                .filter(entry -> entry.isLive() && entry.file().isData())
                .map(entry -> entry.file().path())
                .toList());
  }
}

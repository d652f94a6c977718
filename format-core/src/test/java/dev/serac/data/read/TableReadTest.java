package dev.serac.data.read;

import static dev.serac.data.read.SharedTable.drain;
import static dev.serac.data.read.SharedTable.row;
import static dev.serac.schema.Bytes.utf8;
import static org.apache.iceberg.FileFormat.AVRO;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.deletes.Positions;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Term;
import dev.serac.format.ReadCounters;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableReadTest {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.IntegerType.get()),
          optional(2, "name", Types.StringType.get()),
          optional(3, "place", Types.StructType.of(optional(4, "zone", Types.IntegerType.get()))));
  private static final List<List<Object>> ROWS =
      List.of(
          row(0, utf8("a"), row(7)),
          row(1, null, row((Object) null)),
          row(2, utf8("c"), null),
          row(null, utf8(""), row(8)));

  private SharedTable table;
  private Field id;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    table = SharedTable.create(folder, SCHEMA, 2);
    id = table.column("id");
  }

  private void deleteWhere(String column, Object value) {
    int fieldId = table.apache().schema().findField(column).fieldId();
    Schema key = table.apache().schema().select(column);
    table.commit(table.writeKeys(AVRO, key, List.of(row(value)), null, fieldId));
  }

  private void upgrade() {
    table.apache().updateProperties().set("format-version", "3").commit();
  }

  @Test
  void inOneCommitPositionDeletesApplyAndEqualityDeletesDoNot() {
    DataFile data = table.writeData(AVRO, ROWS).get(0);
    table
        .apache()
        .newRowDelta()
        .addRows(data)
        .addDeletes(table.writePositions(AVRO, Map.of(data, List.of(0L))))
        .addDeletes(table.writeKeys(AVRO, SCHEMA.select("id"), List.of(row(1)), null, 1))
        .commit();
    assertThat(table.read(id)).containsExactly(row(1), row(2), row((Object) null));
  }

  @Test
  void aNullKeyMatchesNullButNeitherZeroNorEmptyText() {
    table.append(AVRO, ROWS);
    deleteWhere("name", null);
    assertThat(table.read(id)).containsExactly(row(0), row(2), row((Object) null));
    deleteWhere("id", null);
    assertThat(table.read(id)).containsExactly(row(0), row(2));
  }

  @Test
  void aNullParentMakesANestedKeyNull() {
    table.append(AVRO, ROWS);
    deleteWhere("place.zone", row((Object) null));
    assertThat(table.read(id)).containsExactly(row(0), row((Object) null));
  }

  @Test
  void aDroppedKeyColumnStillDeletes() {
    table.append(AVRO, ROWS);
    deleteWhere("name", utf8("a"));
    deleteWhere("place.zone", row(8));
    table.apache().updateSchema().deleteColumn("name").deleteColumn("place").commit();
    table.apache().updateSchema().addColumn("name", Types.StringType.get()).commit();
    assertThat(table.read(table.type())).containsExactly(row(1, null), row(2, null));
  }

  @Test
  void keysFromBeforeAndAfterAPromotionCompareEqual() {
    table.append(AVRO, ROWS);
    deleteWhere("id", 0);
    table.apache().updateSchema().updateColumn("id", Types.LongType.get()).commit();
    deleteWhere("id", 2L);
    assertThat(table.read(table.column("id"))).containsExactly(row(1L), row((Object) null));
  }

  @Test
  void columnsOfAnEqualityDeleteOutsideItsKeyAreIgnored() {
    table.append(AVRO, ROWS);
    table.commit(table.writeKeys(AVRO, SCHEMA, List.of(row(2, utf8("new"), row(99))), null, 1));
    assertThat(table.read(id)).containsExactly(row(0), row(1), row((Object) null));
  }

  @Test
  void aDeleteFileIsReadOnceForAllTheDataFilesThatShareIt() throws IOException {
    DataFile first = table.append(AVRO, ROWS);
    DataFile second = table.append(AVRO, ROWS);
    DeleteFile positions =
        table.writePositions(AVRO, Map.of(first, List.of(0L), second, List.of(0L)));
    DeleteFile keys = table.writeKeys(AVRO, SCHEMA.select("id"), List.of(row(1)), null, 1);
    table.apache().newRowDelta().addDeletes(positions).addDeletes(keys).commit();
    List<ScanFile> files = table.files();
    TableRead read = table.reading(StructType.of(id));
    read.open(Split.whole(files.get(0)), new ReadCounters()).close();

    Files.delete(Path.of(positions.location()));
    Files.delete(Path.of(keys.location()));
    assertThat(drain(read.open(Split.whole(files.get(1)), new ReadCounters()), read.projection()))
        .containsExactly(row(2), row((Object) null));
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void positionsSurviveSplitsAndSkipping(FileFormat format) {
    table
        .apache()
        .updateProperties()
        .set("write.parquet.row-group-size-bytes", "20000")
        .set("write.orc.stripe-size-bytes", "1")
        .commit();
    List<List<Object>> rows =
        IntStream.range(0, 30_000).mapToObj(i -> row(i, utf8("name " + i), null)).toList();
    DataFile data = table.append(format, rows);
    table.commit(table.writePositions(format, Map.of(data, List.of(3L, 27_001L))));
    Filter filter = Term.of(table.metadata().schema(), "id").atLeast(27_000);
    StructType type = StructType.of(ReservedFields.POSITION, id);
    TableRead read = TableRead.of(table.metadata(), SharedTable.STORAGE, type, filter);
    ScanFile whole = table.files().get(0);
    ScanFile file = new ScanFile(whole.entry(), whole.deletes(), false);
    long length = data.fileSizeInBytes() / 5 + 1;

    List<List<Object>> found =
        IntStream.range(0, 5)
            .mapToObj(i -> read.open(new Split(file, i * length, length), new ReadCounters()))
            .flatMap(reader -> drain(reader, type).stream())
            .toList();
    assertThat(found).allMatch(row -> (Long) row.get(0) == (int) (Integer) row.get(1));
    assertThat(found.stream().map(row -> (Integer) row.get(1)).filter(value -> value >= 27_000))
        .containsExactlyElementsOf(
            IntStream.range(27_000, 30_000).filter(i -> i != 27_001).boxed().toList());
  }

  @Test
  void metadataColumnsDescribeEachRow() {
    DataFile old = table.append(AVRO, ROWS.subList(0, 2));
    table.commit(table.writePositions(AVRO, Map.of(old, List.of(1L))));
    table.apache().updateSpec().addField("name").commit();
    DataFile recent = table.append(AVRO, ROWS.subList(2, 3));
    assertThat(
            table.read(
                ReservedFields.DELETED,
                ReservedFields.FILE,
                id,
                ReservedFields.POSITION,
                ReservedFields.SPEC_ID,
                ReservedFields.partition(table.metadata().partitionType(1))))
        .containsExactlyInAnyOrder(
            row(false, utf8(old.location()), 0, 0L, 0, row((Object) null)),
            row(true, utf8(old.location()), 1, 1L, 0, row((Object) null)),
            row(false, utf8(recent.location()), 2, 0L, 1, row(utf8("c"))));
  }

  @Test
  void anOldSnapshotReadsPartitionValuesInItsOwnTypes() {
    table.apache().updateSpec().addField("id").commit();
    table.append(AVRO, ROWS.subList(2, 3));
    table.apache().updateSchema().updateColumn("id", Types.LongType.get()).commit();
    assertThat(table.read(id)).containsExactly(row(2));
    assertThat(table.read(table.column("id"))).containsExactly(row(2L));
  }

  @Test
  void rowsHaveLineageFromTheFirstCommitAfterAnUpgrade() {
    Field[] lineage = {id, ReservedFields.ROW_ID, ReservedFields.LAST_UPDATED_SEQUENCE_NUMBER};
    DataFile old = table.append(AVRO, ROWS.subList(0, 2));
    table.commit(table.writePositions(AVRO, Map.of(old, List.of(0L))));
    upgrade();
    assertThat(table.read(lineage)).containsExactly(row(1, null, null));
    table.append(AVRO, ROWS.subList(2, 3));
    assertThat(table.read(lineage)).containsExactlyInAnyOrder(row(2, 0L, 3L), row(1, 2L, 1L));
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void anAddedFieldTakesItsInitialDefaultUnlessItsParentIsNull(FileFormat format) {
    upgrade();
    table.append(format, ROWS.subList(1, 3));
    table
        .apache()
        .updateSchema()
        .addColumn("level", Types.IntegerType.get(), Literal.of(5))
        .addColumn("place", "floor", Types.IntegerType.get(), Literal.of(6))
        .commit();
    table.apache().updateSchema().updateColumnDefault("level", Literal.of(50)).commit();
    assertThat(table.read(table.metadata().schema().select(Set.of(5, 6))))
        .containsExactly(row(row(6), 5), row(null, 5));

    Filter filter = Term.of(table.metadata().schema(), "level").equal(5);
    TableRead read = TableRead.of(table.metadata(), SharedTable.STORAGE, StructType.of(id), filter);
    ScanFile file = new ScanFile(table.files().get(0).entry(), List.of(), false);
    assertThat(drain(read.open(Split.whole(file), new ReadCounters()), read.projection()))
        .containsExactly(row(1), row(2));
  }

  @Test
  void aCallerAddsDeadPositionsOfItsOwn() {
    table.append(AVRO, ROWS);
    deleteWhere("id", 0);
    TableRead read = table.reading(StructType.of(id));
    Split split = Split.whole(table.files().get(0));
    assertThat(
            drain(
                read.openWithout(split, Positions.of(1, 3), new ReadCounters()), read.projection()))
        .containsExactly(row(2));
  }

  @Test
  void onlyTheRowsThatLaterDeletesRemoveCountAsDeletedByThem() {
    DataFile data = table.append(AVRO, ROWS);
    table.commit(table.writePositions(AVRO, Map.of(data, List.of(0L))));
    Split before = Split.whole(table.files().get(0));
    table.commit(table.writePositions(AVRO, Map.of(data, List.of(0L, 1L))));
    deleteWhere("name", utf8("c"));
    TableRead read = table.reading(StructType.of(id));
    assertThat(
            drain(
                read.openDeletedBy(before, table.files().get(0).deletes(), new ReadCounters()),
                read.projection()))
        .containsExactly(row(1), row(2));
  }

  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void aRequiredColumnIsNeverReadAsNull(FileFormat format, @TempDir Path other) {
    SharedTable loose =
        SharedTable.create(other, new Schema(optional(1, "id", Types.LongType.get())), 2);
    String path = loose.append(format, List.of(row(1L), row((Object) null))).location();

    for (Field required :
        List.of(
            loose.column("id").withRequired(true), Field.required(9, "absent", Primitive.INT))) {
      assertThatThrownBy(() -> loose.read(required))
          .isInstanceOf(SeracException.class)
          .hasMessageContainingAll(path, "required column " + required.name());
    }
  }

  @Test
  void theOrderOfKeyColumnsPlaysNoPart() {
    table.append(AVRO, ROWS);
    Schema reversed = new Schema(SCHEMA.findField("name"), SCHEMA.findField("id"));
    table.commit(
        table.writeKeys(AVRO, SCHEMA.select("id", "name"), List.of(row(0, utf8("a"))), null, 1, 2));
    table.commit(table.writeKeys(AVRO, reversed, List.of(row(utf8("c"), 2)), null, 2, 1));

    assertThat(table.read(id)).containsExactly(row(1), row((Object) null));
  }
}

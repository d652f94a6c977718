package dev.serac.data.read;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.schema.StructType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random histories of all three kinds of delete, in all three formats, as both libraries read them.
 */
class DeleteHistoryTest {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.IntegerType.get()),
          optional(2, "name", Types.StringType.get()),
          optional(3, "flag", Types.BooleanType.get()),
          optional(4, "amount", Types.DecimalType.of(16, 2)),
          required(
              5,
              "place",
              Types.StructType.of(
                  optional(6, "city", Types.StringType.get()),
                  optional(7, "zone", Types.IntegerType.get()))));
  private static final List<Set<Integer>> KEYS =
      List.of(Set.of(1), Set.of(1, 2), Set.of(4, 3), Set.of(7), Set.of(6, 2));
  private static final List<FileFormat> FORMATS =
      List.of(FileFormat.PARQUET, FileFormat.ORC, FileFormat.AVRO);
  private static final int STEPS = 14;

  private final List<DataFile> files = new ArrayList<>();
  private final Map<DataFile, List<Long>> deadPositions = new HashMap<>();
  private final Map<String, DeleteFile> vectors = new HashMap<>();
  private SharedTable table;
  private RandomRows values;
  private Random random;
  private int written;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void readsWhatApacheIcebergReads(long seed, @TempDir Path folder) {
    table = SharedTable.create(folder, SCHEMA, 2);
    values = new RandomRows(seed);
    random = values.random();
    int upgrade = random.nextInt(4, STEPS - 3);
    int evolution = random.nextInt(2, STEPS - 3);
    for (int step = 0; step < STEPS; step++) {
      if (step == upgrade) {
        table.apache().updateProperties().set("format-version", "3").commit();
      }
      if (step == evolution) {
        evolve();
      }
      commitSomething(step >= upgrade);
    }

    List<List<Object>> expected = table.readByApache();
    assertThat(expected).hasSizeBetween(10, written - 10);
    assertThat(table.read(table.type())).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(table.read(StructType.of())).hasSameSizeAs(expected);
    assertThat(table.read(table.metadata().schema().select(Set.of(6))))
        .containsExactlyInAnyOrderElementsOf(
            expected.stream()
                .map(row -> SharedTable.row(((List<?>) row.get(4)).subList(0, 1)))
                .toList());
  }

  private void evolve() {
    table.apache().updateSpec().addField("flag").commit();
    table
        .apache()
        .updateSchema()
        .updateColumn("id", Types.LongType.get())
        .updateColumn("amount", Types.DecimalType.of(24, 2))
        .renameColumn("name", "label")
        .commit();
  }

  /** New rows and deletes may share a commit, and so a sequence number. */
  private void commitSomething(boolean version3) {
    RowDelta delta = table.apache().newRowDelta();
    if (files.isEmpty() || random.nextBoolean()) {
      List<DataFile> added = table.writeData(values.oneOf(FORMATS), values.rows(table.type(), 40));
      added.forEach(delta::addRows);
      files.addAll(added);
      written += 40;
    }
    if (random.nextInt(5) < 2) {
      delta.addDeletes(equalityDeletes());
    } else if (version3) {
      deleteByVectors(delta);
    } else {
      delta.addDeletes(table.writePositions(values.oneOf(FORMATS), somePositions()));
    }
    if (table.apache().currentSnapshot() != null) {
      delta.validateFromSnapshot(table.apache().currentSnapshot().snapshotId());
    }
    delta.commit();
  }

  private DeleteFile equalityDeletes() {
    Set<Integer> key = values.oneOf(KEYS);
    List<Integer> ids = new ArrayList<>(new TreeSet<>(key));
    Collections.shuffle(ids, random);
    return table.writeKeys(
        values.oneOf(FORMATS),
        TypeUtil.select(table.apache().schema(), key),
        values.rows(table.metadata().schema().select(key), 1 + random.nextInt(3)),
        random.nextBoolean() ? null : values.oneOf(files),
        ids.stream().mapToInt(Integer::intValue).toArray());
  }

  private void deleteByVectors(RowDelta delta) {
    Map<DataFile, List<Long>> all =
        somePositions().keySet().stream()
            .collect(Collectors.toMap(file -> file, deadPositions::get));
    for (DeleteFile vector : table.writeVectors(all)) {
      delta.addDeletes(vector);
      DeleteFile earlier = vectors.put(vector.referencedDataFile(), vector);
      if (earlier != null) {
        delta.removeDeletes(earlier);
      }
    }
  }

  /** A few positions in some files of one partition. */
  private Map<DataFile, List<Long>> somePositions() {
    DataFile first = values.oneOf(files);
    Map<DataFile, List<Long>> positions = new HashMap<>();
    for (DataFile file : files) {
      boolean sibling =
          file.specId() == first.specId() && file.partition().equals(first.partition());
      if (file.equals(first) || (sibling && random.nextBoolean())) {
        List<Long> dead = random.longs(2, 0, file.recordCount()).boxed().toList();
        positions.put(file, dead);
        deadPositions.computeIfAbsent(file, absent -> new ArrayList<>()).addAll(dead);
      }
    }
    return positions;
  }
}

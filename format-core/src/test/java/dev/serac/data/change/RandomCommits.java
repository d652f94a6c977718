package dev.serac.data.change;

import static dev.serac.data.read.SharedTable.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import dev.serac.data.read.RandomRows;
import dev.serac.data.read.SharedTable;
import dev.serac.format.ReadCounters;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Has Apache Iceberg change a table in every way, with rows that often repeat. */
final class RandomCommits {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.IntegerType.get()),
          optional(2, "name", Types.StringType.get()),
          optional(3, "amount", Types.DecimalType.of(24, 2)),
          optional(4, "tags", Types.ListType.ofOptional(6, Types.LongType.get())),
          optional(
              5,
              "labels",
              Types.MapType.ofOptional(7, 8, Types.StringType.get(), Types.IntegerType.get())));

  private final SharedTable table;
  private final boolean hasVectors;
  private final RandomRows values;
  private final Random random;
  private final List<List<Object>> pool;
  private final Map<String, DataFile> written = new HashMap<>();
  private final Map<DataFile, List<Long>> deadPositions = new HashMap<>();
  private final Map<DataFile, DeleteFile> vectors = new HashMap<>();
  private final List<DeleteFile> equalities = new ArrayList<>();

  RandomCommits(Path folder, int formatVersion, long seed) {
    table = SharedTable.create(folder, SCHEMA, formatVersion);
    table.apache().updateProperties().set("commit.manifest.min-count-to-merge", "3").commit();
    hasVectors = formatVersion >= 3;
    values = new RandomRows(seed);
    random = values.random();
    pool = values.rows(table.type(), 15);
  }

  SharedTable table() {
    return table;
  }

  void commitSomething() {
    List<ScanFile> files = table.files();
    if (files.size() < 2) {
      append();
      return;
    }
    ScanFile chosen = values.oneOf(files);
    DataFile file = written.get(chosen.file().path());
    switch (random.nextInt(9)) {
      case 0 -> append();
      case 1, 2 -> copyOnWrite(chosen, file);
      case 3, 4 -> deletePositions(file);
      case 5, 6 -> deleteKeys();
      case 7 -> compact(chosen, file);
      default -> table.apache().newDelete().deleteFile(file).commit();
    }
  }

  private void append() {
    var append = table.apache().newAppend();
    write(someRows(6)).forEach(append::appendFile);
    write(someRows(3)).forEach(append::appendFile);
    append.commit();
  }

  private void copyOnWrite(ScanFile chosen, DataFile file) {
    List<List<Object>> rows = new ArrayList<>(liveRows(chosen));
    rows.removeIf(row -> random.nextInt(4) == 0);
    rows.addAll(someRows(2));
    OverwriteFiles overwrite = table.apache().newOverwrite().deleteFile(file);
    write(rows).forEach(overwrite::addFile);
    overwrite.commit();
  }

  private void compact(ScanFile chosen, DataFile file) {
    RewriteFiles rewrite = table.apache().newRewrite().validateFromSnapshot(head());
    write(liveRows(chosen)).forEach(rewrite::addFile);
    rewrite.deleteFile(file).commit();
  }

  private void deletePositions(DataFile file) {
    List<Long> dead = random.longs(2, 0, file.recordCount()).boxed().toList();
    deadPositions.computeIfAbsent(file, absent -> new ArrayList<>()).addAll(dead);
    RowDelta delta = delta();
    if (hasVectors) {
      DeleteFile vector = table.writeVectors(Map.of(file, deadPositions.get(file))).get(0);
      DeleteFile earlier = vectors.put(file, vector);
      if (earlier != null) {
        delta.removeDeletes(earlier);
      }
      delta.addDeletes(vector).commit();
    } else {
      delta.addDeletes(table.writePositions(FileFormat.AVRO, Map.of(file, dead))).commit();
    }
  }

  /** Sometimes withdraws earlier equality deletes, which brings their rows back. */
  private void deleteKeys() {
    RowDelta delta = delta();
    if (!equalities.isEmpty() && random.nextBoolean()) {
      delta.removeDeletes(equalities.remove(equalities.size() - 1));
    }
    List<List<Object>> keys = someRows(2).stream().map(row -> row(row.get(0))).toList();
    Schema key = TypeUtil.select(table.apache().schema(), Set.of(1));
    DeleteFile deletes = table.writeKeys(FileFormat.AVRO, key, keys, null, 1);
    equalities.add(deletes);
    delta.addDeletes(deletes).commit();
  }

  private RowDelta delta() {
    RowDelta delta = table.apache().newRowDelta().validateFromSnapshot(head());
    write(someRows(random.nextInt(3))).forEach(delta::addRows);
    return delta;
  }

  private long head() {
    return table.apache().currentSnapshot().snapshotId();
  }

  private List<List<Object>> liveRows(ScanFile file) {
    return SharedTable.drain(
        table.reading(table.type()).open(Split.whole(file), new ReadCounters()), table.type());
  }

  private List<List<Object>> someRows(int count) {
    return random.ints(count, 0, pool.size()).mapToObj(pool::get).toList();
  }

  private List<DataFile> write(List<List<Object>> rows) {
    List<DataFile> files =
        table.writeData(values.oneOf(List.of(FileFormat.AVRO, FileFormat.PARQUET)), rows);
    files.forEach(file -> written.put(file.location(), file));
    return files;
  }
}

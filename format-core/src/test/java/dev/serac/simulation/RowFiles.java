package dev.serac.simulation;

import dev.serac.catalog.Table;
import dev.serac.data.read.TableRead;
import dev.serac.data.write.DataWriter;
import dev.serac.data.write.FileWriters;
import dev.serac.data.write.WriteBudget;
import dev.serac.data.write.WriteSpec;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.format.BatchReader;
import dev.serac.format.BatchWriter;
import dev.serac.format.FileFormat;
import dev.serac.format.MetricsModes;
import dev.serac.format.ReadCounters;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import dev.serac.schema.Field;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.storage.Environment;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and writes the model's rows through the real file formats. */
record RowFiles(TableMetadata table, Storage storage) {
  /** A live row, and where it is stored. */
  record Located(ScanFile file, long position, Row row) {}

  static RowFiles of(Table table) {
    return new RowFiles(table.metadata(), table.storage());
  }

  List<ScanFile> plan(@Nullable Snapshot snapshot, Filter filter) {
    return Scan.of(table, storage, snapshot).filter(filter).plan().files();
  }

  List<Located> read(List<ScanFile> files) {
    List<Field> fields =
        new ArrayList<>(table.schema().columns().subList(0, Row.SCHEMA.columns().size()));
    fields.add(ReservedFields.POSITION);
    StructType type = new StructType(fields);
    TableRead read = TableRead.of(table, storage, type, Truth.TRUE);
    List<Located> rows = new ArrayList<>();
    for (ScanFile file : files) {
      try (BatchReader batches = read.open(Split.whole(file), new ReadCounters())) {
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          batch
              .toRows(type)
              .forEach(
                  row ->
                      rows.add(new Located(file, (long) row.get(fields.size() - 1), Row.of(row))));
        }
      }
    }
    return rows;
  }

  List<Row> rows(List<ScanFile> files) {
    return read(files).stream().map(Located::row).sorted(Row.ORDER).toList();
  }

  List<ContentFile> write(List<Row> rows) {
    WriteSpec write = WriteSpec.of(table, storage);
    try (DataWriter writer = DataWriter.fanOut(write, WriteBudget.of(write))) {
      writer.write(
          Batch.of(
              table.schema().struct(),
              rows.stream().map(row -> row.valuesIn(table.schema())).toList()));
      return writer.finish();
    }
  }

  /** An equality delete of one id, such as Flink writes. */
  ContentFile writeKey(long id, Partition partition) {
    StructType key = StructType.of(table.schema().columns().get(0));
    String path = table.location() + "/data/" + Environment.newId() + ".avro";
    try (BatchWriter file =
        FileWriters.open(
            FileFormat.AVRO, storage.create(path), key, table.settings(), MetricsModes.FULL)) {
      file.write(Batch.of(key, List.of(List.of(id))));
      return ContentFile.equalityDeletes(
          path, FileFormat.AVRO, partition, file.finish(), List.of(1));
    }
  }
}

package dev.serac.bench.engine;

import static org.apache.iceberg.expressions.Expressions.equal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * Apache Iceberg's Java API, and the fixtures that SQL cannot build. Only its own JVM loads this
 * class.
 */
public final class IcebergApi implements TableApi {
  private static final HadoopTables TABLES = new HadoopTables(new Configuration());
  private static final int COLUMNS = 20;
  private static final int MANIFESTS = 100;

  private final Table table;

  IcebergApi(Path folder) {
    table = TABLES.load(folder.toString());
  }

  @Override
  public long plan(String column, long value) throws IOException {
    long files = 0;
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().filter(equal(column, value)).planFiles()) {
      for (FileScanTask task : tasks) {
        files += task.filesCount();
      }
    }
    return files;
  }

  @Override
  public void append() {
    table
        .newAppend()
        .appendFile(file(table, new Metrics(FILE_ROWS, null, null, null, null)))
        .commit();
  }

  /** Creates table {@code wide}: a million files for each unit of scale, only in metadata. */
  public static void createManyFiles(Session session) {
    Schema schema =
        new Schema(
            IntStream.rangeClosed(1, COLUMNS)
                .mapToObj(id -> Types.NestedField.optional(id, "c" + id, Types.LongType.get()))
                .toList());
    Table table = TABLES.create(schema, session.folder("wide").toString());
    long filesPerManifest = session.scaled(1_000_000 / MANIFESTS);
    for (int manifest = 0; manifest < MANIFESTS; manifest++) {
      AppendFiles append = table.newFastAppend();
      for (long i = 0; i < filesPerManifest; i++) {
        append.appendFile(file(table, metrics(manifest * filesPerManifest + i)));
      }
      append.commit();
    }
  }

  /** Deletes about 6% of lineitem by order key, as a change-data-capture writer would. */
  public static void deleteOrdersByEquality(Session session) throws IOException {
    Table table = TABLES.load(session.folder("lineitem").toString());
    Schema key = table.schema().select("l_orderkey");
    EqualityDeleteWriter<Record> writer =
        Parquet.writeDeletes(table.io().newOutputFile(newPath(table)))
            .forTable(table)
            .rowSchema(key)
            .createWriterFunc(GenericParquetWriter::create)
            .equalityFieldIds(List.of(key.columns().get(0).fieldId()))
            .buildEqualityWriter();
    try (writer) {
      String keys = "SELECT DISTINCT l_orderkey FROM lineitem WHERE l_orderkey % 17 = 0";
      session.sql(keys).collectAsList().stream()
          .map(row -> GenericRecord.create(key).copy("l_orderkey", row.getLong(0)))
          .forEach(writer::write);
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  private static Metrics metrics(long file) {
    Map<Integer, Long> sizes = new HashMap<>();
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (int id = 1; id <= COLUMNS; id++) {
      long first = file * FILE_ROWS * id;
      sizes.put(id, 4000 + file * id % 1000);
      values.put(id, FILE_ROWS);
      nulls.put(id, 0L);
      lower.put(id, Conversions.toByteBuffer(Types.LongType.get(), first));
      upper.put(id, Conversions.toByteBuffer(Types.LongType.get(), first + FILE_ROWS - 1));
    }
    return new Metrics(FILE_ROWS, sizes, values, nulls, null, lower, upper);
  }

  private static DataFile file(Table table, Metrics metrics) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(newPath(table))
        .withFileSizeInBytes(FILE_BYTES)
        .withMetrics(metrics)
        .build();
  }

  private static String newPath(Table table) {
    return table.location() + "/data/" + UUID.randomUUID() + ".parquet";
  }
}

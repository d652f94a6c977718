package dev.serac.bench;

import static org.apache.iceberg.expressions.Expressions.equal;

import java.io.IOException;
import java.nio.ByteBuffer;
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

/** What SQL cannot do, through Apache Iceberg's Java API. Only its own JVM loads this class. */
final class IcebergApi {
  private static final HadoopTables TABLES = new HadoopTables(new Configuration());
  private static final int COLUMNS = 20;
  private static final int MANIFESTS = 100;
  private static final long ROWS_PER_FILE = 1000;

  private IcebergApi() {}

  /** Counts the files of table {@code wide} that may hold a value in its first column. */
  static long plan(Session session, long value) throws IOException {
    long files = 0;
    try (CloseableIterable<FileScanTask> tasks =
        load(session, "wide").newScan().filter(equal("c1", value)).planFiles()) {
      for (FileScanTask task : tasks) {
        files += task.filesCount();
      }
    }
    return files;
  }

  /** Commits to table {@code events}, each time adding a file that exists only in metadata. */
  static void append(Session session, int commits) {
    Table table = load(session, "events");
    for (int i = 0; i < commits; i++) {
      table
          .newAppend()
          .appendFile(file(table, new Metrics(ROWS_PER_FILE, null, null, null, null)))
          .commit();
    }
  }

  /** Creates table {@code wide}: a million files for each unit of scale, only in metadata. */
  static void createManyFiles(Session session) {
    Schema schema =
        new Schema(
            IntStream.rangeClosed(1, COLUMNS)
                .mapToObj(id -> Types.NestedField.optional(id, "c" + id, Types.LongType.get()))
                .toList());
    Table table = TABLES.create(schema, session.folder("wide").toString());
    long filesPerManifest = Math.round(1e6 * session.scale() / MANIFESTS);
    for (int manifest = 0; manifest < MANIFESTS; manifest++) {
      AppendFiles append = table.newFastAppend();
      for (long i = 0; i < filesPerManifest; i++) {
        append.appendFile(file(table, metrics(manifest * filesPerManifest + i)));
      }
      append.commit();
    }
  }

  /** Deletes about 6% of lineitem by order key, as a change-data-capture writer would. */
  static void deleteOrdersByEquality(Session session) throws IOException {
    Table table = load(session, "lineitem");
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
      long first = file * ROWS_PER_FILE * id;
      sizes.put(id, 4000 + file * id % 1000);
      values.put(id, ROWS_PER_FILE);
      nulls.put(id, 0L);
      lower.put(id, Conversions.toByteBuffer(Types.LongType.get(), first));
      upper.put(id, Conversions.toByteBuffer(Types.LongType.get(), first + ROWS_PER_FILE - 1));
    }
    return new Metrics(ROWS_PER_FILE, sizes, values, nulls, null, lower, upper);
  }

  private static DataFile file(Table table, Metrics metrics) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(newPath(table))
        .withFileSizeInBytes(100_000)
        .withMetrics(metrics)
        .build();
  }

  private static String newPath(Table table) {
    return table.location() + "/data/" + UUID.randomUUID() + ".parquet";
  }

  private static Table load(Session session, String name) {
    return session.keep(name, Table.class, () -> TABLES.load(session.folder(name).toString()));
  }
}

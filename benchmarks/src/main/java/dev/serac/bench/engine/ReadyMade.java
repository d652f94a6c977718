package dev.serac.bench.engine;

import com.github.luben.zstd.ZstdDecompressCtx;
import dev.serac.spark.read.ColumnarReaderFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Option;

/**
 * A table with only the costs that no reader of the same files can avoid. Its tasks decompress the
 * pages of some columns, which are already in memory, and give Spark one finished batch again and
 * again. They read no file, and decode and filter nothing.
 */
public final class ReadyMade implements SupportsRead, Scan, Batch {
  private static final int BATCH_ROWS = 4096;
  private static final int LARGEST_PAGE = 4 << 20;

  /** Local tasks find their work here, so that it need not be serialized. */
  private static final List<Share> SHARES = new CopyOnWriteArrayList<>();

  private final StructType schema;

  /** One task's part: a file's pages, and so many repeats of the batch. */
  private record Share(List<byte[]> pages, ColumnarBatch batch, long batches) {}

  private record Task(int share) implements InputPartition {}

  private ReadyMade(StructType schema) {
    this.schema = schema;
  }

  /** Defines the view {@code ready}, with the columns and the row count of a query on a table. */
  public static Step view(String table, String query) {
    return session -> {
      Dataset<Row> rows = session.sql(query);
      List<Path> files =
          Step.query("SELECT file_path FROM %s.data_files".formatted(table)).run(session).stream()
              .map(file -> Path.of(file.replaceFirst("^file:", "")))
              .toList();
      long batches = rows.count() / BATCH_ROWS / files.size();
      SHARES.clear();
      for (Path file : files) {
        SHARES.add(new Share(pages(file, Set.of(rows.columns())), firstBatch(rows), batches));
      }
      Dataset.ofRows(
              rows.sparkSession(),
              DataSourceV2Relation.create(
                  new ReadyMade(rows.schema()), Option.empty(), Option.empty()))
          .createOrReplaceTempView("ready");
      return List.of();
    };
  }

  private static ColumnarBatch firstBatch(Dataset<Row> rows) {
    OnHeapColumnVector[] vectors = OnHeapColumnVector.allocateColumns(BATCH_ROWS, rows.schema());
    InternalRow[] first = rows.queryExecution().executedPlan().executeTake(BATCH_ROWS);
    RowToColumnConverter converter = new RowToColumnConverter(rows.schema());
    for (InternalRow row : first) {
      converter.convert(row, vectors);
    }
    return new ColumnarBatch(vectors, first.length);
  }

  private static List<byte[]> pages(Path file, Set<String> columns) throws IOException {
    byte[] content = Files.readAllBytes(file);
    List<byte[]> pages = new ArrayList<>();
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(
                new org.apache.hadoop.fs.Path(file.toUri()), new Configuration()))) {
      for (BlockMetaData group : reader.getRowGroups()) {
        for (ColumnChunkMetaData chunk : group.getColumns()) {
          var in =
              new ByteArrayInputStream(
                  content, (int) chunk.getStartingPos(), (int) chunk.getTotalSize());
          while (columns.contains(chunk.getPath().toDotString()) && in.available() > 0) {
            pages.add(in.readNBytes(Util.readPageHeader(in).getCompressed_page_size()));
          }
        }
      }
    }
    return pages;
  }

  @Override
  public String name() {
    return "ready-made batches";
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 still requires it.
  public StructType schema() {
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return () -> this;
  }

  @Override
  public StructType readSchema() {
    return schema;
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return IntStream.range(0, SHARES.size()).mapToObj(Task::new).toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new Readers();
  }

  private record Readers() implements ColumnarReaderFactory {
    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition task) {
      Share share = SHARES.get(((Task) task).share());
      try (ZstdDecompressCtx zstd = new ZstdDecompressCtx()) {
        byte[] plain = new byte[LARGEST_PAGE];
        share.pages().forEach(page -> zstd.decompress(plain, page));
      }
      return new PartitionReader<>() {
        private long left = share.batches();

        @Override
        public boolean next() {
          return left-- > 0;
        }

        @Override
        public ColumnarBatch get() {
          return share.batch();
        }

        @Override
        public void close() {}
      };
    }
  }
}

package dev.serac.spark.write;

import dev.serac.catalog.Table;
import dev.serac.data.write.WriteSpec;
import dev.serac.error.SeracException;
import dev.serac.manifest.ContentFile;
import dev.serac.partition.SortOrder;
import dev.serac.spark.convert.SparkSettings;
import dev.serac.spark.write.rows.RowBatcher;
import dev.serac.spark.write.rows.VectorBatcher;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.execution.streaming.StreamExecution;
import org.apache.spark.sql.types.StructType;

/** A planned append or overwrite. Whatever is wrong with its columns or options is refused here. */
public final class SeracWrite implements ArrangedWrite {
  private final SparkCommit commit;
  private final WriteMode mode;
  private final Arrangement arrangement;
  private final RowWriterFactory writers;
  private final SparkSettings settings;
  private final String queryId;

  SeracWrite(SparkCommit commit, WriteMode mode, LogicalWriteInfo info, SparkSettings settings) {
    StructType rowType = info.schema();
    this.queryId = info.queryId();
    Table table = commit.table();
    WriteSpec write = WriteOptions.writeSpec(table.metadata(), table.storage(), settings);
    // Refuses a tag before any task runs.
    commit.head();
    try {
      RowBatcher.check(rowType, write.schema().struct());
    } catch (SeracException e) {
      throw SeracException.of(e.kind(), "Cannot write to %s. %s", table, e.getMessage())
          .causedBy(e);
    }
    this.commit = commit;
    this.mode = mode;
    this.settings = settings;
    this.arrangement =
        lacksCatalog(info) && Arrangement.needsFunctions(write)
            ? Arrangement.NONE
            : Arrangement.of(write, rowType, settings, Arrangement.MODE_PROPERTY);
    int order = settings.option("output-sort-order-id").intAtLeast(0, arrangement.sortOrderId());
    if (order != SortOrder.UNSORTED.id()
        && table.metadata().sortOrders().stream().noneMatch(known -> known.id() == order)) {
      throw SeracException.invalid(
          "output-sort-order-id is %d, but %s has no such sort order. Leave the option out.",
          order, table);
    }
    this.writers =
        new RowWriterFactory(write.withSortOrderId(order), rowType, arrangement.clustered());
  }

  /** Spark has no catalog to look functions up in for a stream that was started with a path. */
  private static boolean lacksCatalog(LogicalWriteInfo info) {
    String stream =
        SparkSession.active().sparkContext().getLocalProperty(StreamExecution.QUERY_ID_KEY());
    return info.queryId().equals(stream) && info.options().containsKey("path");
  }

  /** Whether the writers take {@link VectorBatcher.Carrier}s in place of rows. */
  public boolean acceptsVectors() {
    return VectorBatcher.accepts(writers.rowType(), writers.write().schema().struct());
  }

  /** Writes and commits some rows with no Spark job, and returns their files. */
  public List<ContentFile> runOnDriver(InternalRow[] rows) {
    List<ContentFile> files;
    try (RowWriter writer = writers.createWriter(0, 0)) {
      Arrays.stream(rows).forEach(writer::write);
      files = writer.finish();
    }
    try {
      new SeracBatchWrite(commit, mode, writers, settings).commit(files);
      return files;
    } catch (RuntimeException e) {
      commit.abort(files);
      throw e;
    }
  }

  @Override
  public BatchWrite toBatch() {
    return new SeracBatchWrite(commit, mode, writers, settings);
  }

  @Override
  public StreamingWrite toStreaming() {
    return new SeracStreamingWrite(commit, queryId, mode, writers, settings);
  }

  @Override
  public Arrangement arrangement() {
    return arrangement;
  }

  @Override
  public String description() {
    return "SeracWrite " + commit.table();
  }

  @Override
  public String toString() {
    return description();
  }
}

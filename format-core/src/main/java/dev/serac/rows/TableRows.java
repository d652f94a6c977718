package dev.serac.rows;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.data.read.TableRead;
import dev.serac.data.write.DataWriter;
import dev.serac.data.write.WriteBudget;
import dev.serac.data.write.WriteSpec;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.RowFilter;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadRequest;
import dev.serac.metadata.TableMetadata;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table's rows as lists of everyday Java values, one for each column. */
public final class TableRows {
  private TableRows() {}

  /**
   * Writes rows and commits them, with the table's staged changes. Returns the table afterwards.
   */
  public static Table append(
      Table table, Iterable<? extends List<? extends @Nullable Object>> rows) {
    StructType type = table.metadata().schema().struct();
    WriteSpec write = WriteSpec.of(table.metadata(), table.storage());
    try (DataWriter writer = DataWriter.fanOut(write, WriteBudget.of(write))) {
      List<List<@Nullable Object>> pending = new ArrayList<>();
      for (List<? extends @Nullable Object> row : rows) {
        pending.add(JavaValues.toStored(type, row));
        if (pending.size() == ReadRequest.DEFAULT_BATCH_SIZE) {
          writer.write(Batch.of(type, pending));
          pending.clear();
        }
      }
      if (!pending.isEmpty()) {
        writer.write(Batch.of(type, pending));
      }
      return commit(table, writer);
    }
  }

  private static Table commit(Table table, DataWriter writer) {
    try {
      return Committer.commit(table, Operation.append(writer.finish()).build()).table();
    } catch (SeracException e) {
      if (e.kind() != SeracException.Kind.COMMIT_UNKNOWN) {
        writer.abort();
      }
      throw e;
    }
  }

  /** The matching rows of the table's current snapshot, in no particular order. */
  public static List<List<@Nullable Object>> read(Table table, Filter filter) {
    StructType type = table.metadata().schema().struct();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    scan(
        table,
        filter,
        batch -> batch.toRows(type).forEach(row -> rows.add(JavaValues.fromStored(type, row))));
    return rows;
  }

  /** Visits the matching rows in batches of columns, each valid until the visitor returns. */
  public static void scan(Table table, Filter filter, Consumer<Batch> visitor) {
    TableMetadata metadata = table.metadata();
    Schema schema = metadata.schema();
    Scan scan = Scan.of(metadata, table.storage(), metadata.currentSnapshot().orElse(null));
    TableRead read = TableRead.of(metadata, table.storage(), schema.struct(), filter);
    RowFilter exact = RowFilter.of(filter);
    for (ScanFile file : scan.filter(filter).forMatchingRowsOnly().plan().files()) {
      read.open(Split.whole(file), new ReadCounters())
          .drain(
              batch -> {
                Batch matching = exact.retain(batch, schema);
                if (matching.size() > 0) {
                  visitor.accept(matching);
                }
              });
    }
  }
}

package dev.serac.spark.write;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.metadata.Changes;
import dev.serac.schema.StructType;
import dev.serac.spark.convert.SparkFilters;
import dev.serac.spark.convert.SparkSettings;
import dev.serac.spark.convert.SparkTypes;
import java.util.Arrays;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.jspecify.annotations.Nullable;

/** Plans an append or an overwrite. Its commit also makes the changes staged in the table. */
public final class SeracWriteBuilder implements SupportsOverwriteV2, SupportsDynamicOverwrite {
  private enum OverwriteMode {
    STATIC,
    DYNAMIC
  }

  private final Table table;
  private final @Nullable String branch;
  private final LogicalWriteInfo info;
  private final SparkSettings settings;
  private WriteMode mode = new WriteMode.Append();

  /** Takes the branch in the table's name, or null. */
  public SeracWriteBuilder(Table table, @Nullable String branch, LogicalWriteInfo info) {
    this.settings = new SparkSettings(info.options(), table.metadata().settings());
    this.table = WriteOptions.mergesSchema(settings) ? withColumnsOf(info, table) : table;
    this.branch = branch;
    this.info = info;
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    Filter filter =
        SparkFilters.exact(table.metadata().schema(), predicates)
            .orElseThrow(
                () ->
                    SeracException.unsupported(
                        "Cannot overwrite %s where %s. Compare columns with constants, or use MERGE.",
                        table, Arrays.toString(predicates)));
    boolean dynamic =
        settings
                .option("overwrite-mode")
                .findChoice(OverwriteMode.class)
                .or(() -> settings.option("partitionOverwriteMode").findChoice(OverwriteMode.class))
                .orElse(OverwriteMode.STATIC)
            == OverwriteMode.DYNAMIC;
    mode =
        dynamic && filter == Truth.TRUE
            ? new WriteMode.ReplacePartitions()
            : new WriteMode.Overwrite(filter);
    return this;
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    mode = new WriteMode.ReplacePartitions();
    return this;
  }

  @Override
  public Write build() {
    return new SeracWrite(new SparkCommit(table, branch, info.options()), mode, info, settings);
  }

  private static Table withColumnsOf(LogicalWriteInfo info, Table table) {
    StructType incoming = SparkTypes.fromSpark(info.schema()).struct();
    return table.stage(Changes.schema(table.metadata(), editor -> editor.unionByName(incoming)));
  }
}

package dev.serac.spark.table;

import dev.serac.data.change.ChangeRead;
import dev.serac.error.SeracException;
import dev.serac.schema.Field;
import dev.serac.schema.ReservedFields;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.read.change.ChangeOptions;
import dev.serac.spark.read.change.ChangeQuery;
import dev.serac.spark.read.change.ChangeScanBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The change feed of a table or branch. As with metadata tables, no two are equal. */
final class ChangesTable implements VersionedTable, SupportsRead, SupportsMetadataColumns {
  static final String SUFFIX = "changes";

  private final SeracTable table;

  ChangesTable(SeracTable table) {
    this.table = table;
    for (Field added : ChangeRead.COLUMNS) {
      if (table.version().loaded().schema().find(List.of(added.name())).isPresent()) {
        throw SeracException.invalid(
            "%s has a column %s, which its change feed would add again. Rename the column.",
            table, added.name());
      }
    }
  }

  @Override
  public ChangesTable at(Selector selector) {
    return new ChangesTable(table.at(selector));
  }

  @Override
  public String name() {
    return table + "." + SUFFIX;
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 still requires it, and derives columns() from it.
  public StructType schema() {
    return SparkTypes.toSpark(ChangeQuery.columns(table.version().loaded(), true));
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ, TableCapability.MICRO_BATCH_READ);
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return Arrays.stream(table.metadataColumns())
        .filter(column -> !column.name().equals(ReservedFields.DELETED.name()))
        .toArray(MetadataColumn[]::new);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new ChangeScanBuilder(() -> table.source(options), new ChangeOptions(options, true));
  }

  @Override
  public String toString() {
    return name();
  }
}

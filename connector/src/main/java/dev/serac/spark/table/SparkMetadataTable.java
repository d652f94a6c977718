package dev.serac.spark.table;

import dev.serac.error.SeracException;
import dev.serac.inspect.MetadataTable;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.read.ScanSource;
import dev.serac.spark.read.inspect.MetadataScanBuilder;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A metadata table, as Spark sees it. No two are equal, since a commit would not refresh what Spark
 * has cached of one.
 */
final class SparkMetadataTable implements VersionedTable, SupportsRead {
  private final TableVersion version;
  private final MetadataTable kind;
  private final StructType schema;

  SparkMetadataTable(TableVersion version, MetadataTable kind) {
    this.version = version;
    this.kind = kind;
    this.schema = SparkTypes.toSpark(kind.schema(version.loaded().metadata()));
  }

  @Override
  public SparkMetadataTable at(Selector selector) {
    return new SparkMetadataTable(version.at(selector), kind);
  }

  @Override
  public String name() {
    return version + "." + kind;
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 still requires it, and derives columns() from it.
  public StructType schema() {
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    if (kind.spansAllSnapshots()
        && (!version.isWhole() || Selector.ofOptions(options).isPresent())) {
      throw SeracException.invalid(
          "%s spans every snapshot, so it has no versions. Leave the version out, or read the table without 'all_'.",
          name());
    }
    ScanSource source = version.current(options);
    return new MetadataScanBuilder(source.table(), kind, source.snapshot());
  }

  @Override
  public String toString() {
    return name();
  }
}

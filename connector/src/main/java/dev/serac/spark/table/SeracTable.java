package dev.serac.spark.table;

import dev.serac.catalog.Table;
import dev.serac.commit.Operation;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.scan.ScanFile;
import dev.serac.spark.convert.SparkFilters;
import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.ddl.ShownProperties;
import dev.serac.spark.read.ScanSource;
import dev.serac.spark.read.SeracScanBuilder;
import dev.serac.spark.read.change.ChangeOptions;
import dev.serac.spark.read.change.ChangeScanBuilder;
import dev.serac.spark.read.change.ChangeStream;
import dev.serac.spark.rowlevel.MergeTarget;
import dev.serac.spark.rowlevel.RowChange;
import dev.serac.spark.write.SeracWriteBuilder;
import dev.serac.spark.write.SparkCommit;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsDeleteV2;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsRowLevelOperations;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperationBuilder;
import org.apache.spark.sql.connector.write.RowLevelOperationInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** An Iceberg table, or a branch or snapshot of one, as Spark sees it. */
public sealed class SeracTable
    implements VersionedTable,
        SupportsRead,
        SupportsWrite,
        SupportsDeleteV2,
        SupportsRowLevelOperations,
        SupportsMetadataColumns
    permits StagedSeracTable {
  private final TableVersion version;
  private final boolean acceptsAnySchema;
  private final StructType schema;

  private record Hidden(String name, DataType dataType, boolean isNullable)
      implements MetadataColumn {}

  private SeracTable(TableVersion version) {
    this(
        version,
        version.loaded().metadata().settings().flag("write.spark.accept-any-schema", false));
  }

  SeracTable(TableVersion version, boolean acceptsAnySchema) {
    this.version = version;
    this.acceptsAnySchema = acceptsAnySchema;
    this.schema = SparkTypes.toSpark(version.loaded().schema());
  }

  public static SeracTable of(Table table) {
    return new SeracTable(new TableVersion(table, null));
  }

  @Override
  public SeracTable at(Selector selector) {
    return new SeracTable(version.at(selector));
  }

  /** The table as it was loaded, unless its name gives a branch or snapshot. */
  public Optional<Table> whole() {
    return version.isWhole() ? Optional.of(version.loaded().table()) : Optional.empty();
  }

  /** This table, as a target whose columns Spark checks and casts to. */
  public SeracTable withoutAnySchema() {
    return new SeracTable(version, false);
  }

  /** What a scan with these options reads in the statement that is being planned. */
  public ScanSource source(CaseInsensitiveStringMap options) {
    return version.current(options);
  }

  TableVersion version() {
    return version;
  }

  @Override
  public String name() {
    return version.toString();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 still requires it, and derives columns() from it.
  public StructType schema() {
    return schema;
  }

  @Override
  public Transform[] partitioning() {
    ScanSource loaded = version.loaded();
    Transform[] fields = SparkTransforms.toSpark(loaded.metadata().spec(), loaded.schema());
    for (int i = 0; i < fields.length; i++) {
      // SHOW CREATE TABLE prints "bucket" as CLUSTERED BY, which can only say one last field on a
      // plain column. It leaves the same transform in capitals where it is.
      if (fields[i].name().equals("bucket")
          && (i < fields.length - 1 || !fields[i].references()[0].describe().matches("\\w+"))) {
        fields[i] = Expressions.apply("BUCKET", fields[i].arguments());
      }
    }
    return fields;
  }

  @Override
  public Map<String, String> properties() {
    return ShownProperties.of(version.loaded().metadata());
  }

  @Override
  public Set<TableCapability> capabilities() {
    Set<TableCapability> capabilities =
        EnumSet.of(
            TableCapability.BATCH_READ,
            TableCapability.BATCH_WRITE,
            TableCapability.MICRO_BATCH_READ,
            TableCapability.STREAMING_WRITE,
            TableCapability.TRUNCATE,
            TableCapability.OVERWRITE_BY_FILTER,
            TableCapability.OVERWRITE_DYNAMIC);
    if (acceptsAnySchema) {
      capabilities.add(TableCapability.ACCEPT_ANY_SCHEMA);
    }
    return capabilities;
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return version.loaded().metadataColumns().stream()
        .map(field -> new Hidden(field.name(), SparkTypes.toSpark(field.type()), !field.required()))
        .toArray(MetadataColumn[]::new);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    Supplier<ScanSource> latest = () -> source(options);
    ChangeOptions changes = new ChangeOptions(options, false);
    return ChangeOptions.haveRange(options)
        ? new ChangeScanBuilder(latest, changes)
        : new SeracScanBuilder(
            latest.get(), options, checkpoint -> new ChangeStream(latest, changes, checkpoint));
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new SeracWriteBuilder(version.writable(), version.loaded().branch(), info);
  }

  @Override
  public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
    return () -> new RowChange(changeable(), info.command(), Truth.TRUE);
  }

  public MergeTarget asMergeTarget() {
    return new MergeTarget(changeable(), this);
  }

  /** The head of the branch, which a statement both reads and builds on. */
  private ScanSource changeable() {
    version.writable();
    return source(CaseInsensitiveStringMap.empty());
  }

  /** Whether both are the same table, in whatever catalog and at whatever version. */
  public boolean isVersionOf(SeracTable other) {
    return version
        .loaded()
        .metadata()
        .location()
        .equals(other.version.loaded().metadata().location());
  }

  @Override
  public boolean canDeleteWhere(Predicate[] predicates) {
    ScanSource source = source(CaseInsensitiveStringMap.empty());
    return SparkFilters.exact(source.schema(), predicates)
        .filter(filter -> filter == Truth.TRUE || coversWholeFiles(source, filter))
        .isPresent();
  }

  /** A filter that matches no file is left to the row-level path, which then commits nothing. */
  private static boolean coversWholeFiles(ScanSource source, Filter filter) {
    List<ScanFile> files = source.scan().filter(filter).plan().files();
    return !files.isEmpty() && files.stream().allMatch(ScanFile::allRowsMatch);
  }

  @Override
  public void deleteWhere(Predicate[] predicates) {
    Filter filter = SparkFilters.exact(version.loaded().schema(), predicates).orElseThrow();
    new SparkCommit(version.writable(), version.loaded().branch(), CaseInsensitiveStringMap.empty())
        .commit(Operation.deleteWhere(filter));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SeracTable that && version.equals(that.version);
  }

  @Override
  public int hashCode() {
    return version.hashCode();
  }

  @Override
  public String toString() {
    return name();
  }
}

package dev.serac.spark.job;

import dev.serac.error.SeracException;
import dev.serac.format.FileFormat;
import dev.serac.maintain.imports.ForeignFile;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.convert.SparkValues;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogUtils;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.NoopCache$;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.JavaConverters;
import scala.collection.immutable.Map$;

/**
 * The files of a Hive table, a Spark table or a folder. Spark's own index lists them, so an import
 * gets exactly the files, and the partition values, that a query of the source would read.
 */
public final class ForeignFiles {
  private final String name;
  private final FileFormat format;
  private final FileIndex index;

  private ForeignFiles(String name, FileFormat format, FileIndex index) {
    this.name = name;
    this.format = format;
    this.index = index;
  }

  /** The values in folder names take the types of {@code target}, so that 007 can stay text. */
  public static ForeignFiles inFolder(
      SparkSession spark, FileFormat format, String folder, Schema target) {
    InMemoryFileIndex index =
        new InMemoryFileIndex(
            spark,
            JavaConverters.asScalaBuffer(List.of(qualified(spark, folder))),
            Map$.MODULE$.empty(),
            Option.apply(SparkTypes.toSpark(target)),
            NoopCache$.MODULE$,
            Option.empty(),
            Option.empty());
    if (index.allFiles().isEmpty()) {
      throw SeracException.notFound("There are no files in %s. Check the path.", folder);
    }
    return new ForeignFiles(folder, format, index);
  }

  private static Path qualified(SparkSession spark, String location) {
    return new Path(
        CatalogUtils.makeQualifiedPath(
            CatalogUtils.stringToURI(location), spark.sessionState().newHadoopConf()));
  }

  public static ForeignFiles ofTable(SparkSession spark, CatalogTable table) {
    String name = table.identifier().quotedString();
    FileFormat format = formatOf(table);
    spark.catalog().refreshTable(name);
    FileIndex index =
        spark.table(name).queryExecution().analyzed().collectLeaves().head()
                    instanceof LogicalRelation leaf
                && leaf.relation() instanceof HadoopFsRelation files
            ? files.location()
            : new CatalogFileIndex(spark, table, 0);
    return new ForeignFiles(name, format, index);
  }

  /** The format of a table's files. One that cannot be imported is refused. */
  public static FileFormat formatOf(CatalogTable table) {
    String provider = table.provider().getOrElse(() -> "hive");
    String kind =
        provider.equalsIgnoreCase("hive") ? table.storage().serde().getOrElse(() -> "") : provider;
    return Stream.of(FileFormat.PARQUET, FileFormat.ORC, FileFormat.AVRO)
        .filter(format -> kind.toUpperCase(Locale.ROOT).contains(format.name()))
        .findFirst()
        .orElseThrow(
            () ->
                SeracException.unsupported(
                    "%s is not a table of Parquet, ORC or Avro files, but of '%s'. Copy it with CREATE TABLE AS SELECT.",
                    table.identifier(), kind));
  }

  /**
   * Lists the files, each with its partition of the target.
   *
   * @param filter the values that some of the source's partition columns must have
   */
  public List<ForeignFile> list(TableMetadata target, Map<String, String> filter) {
    StructType columns = index.partitionSchema();
    PartitionSpec spec = compatibleSpec(target, List.of(columns.names()));
    List<Expression> conditions = new ArrayList<>();
    filter.forEach((column, value) -> conditions.add(condition(columns, column, value)));
    List<ForeignFile> files = new ArrayList<>();
    for (PartitionDirectory folder :
        JavaConverters.seqAsJavaList(
            index.listFiles(
                JavaConverters.asScalaBuffer(conditions),
                JavaConverters.asScalaBuffer(List.<Expression>of())))) {
      Partition partition = partition(target.schema(), spec, columns, folder.values());
      for (FileStatusWithMetadata file : JavaConverters.seqAsJavaList(folder.files())) {
        files.add(new ForeignFile(file.getPath().toString(), file.getLen(), format, partition));
      }
    }
    if (files.isEmpty() && !filter.isEmpty()) {
      throw SeracException.notFound(
          "No partition of %s matches %s. Check the values with SHOW PARTITIONS.", name, filter);
    }
    return files;
  }

  /** The source's own folder, and that of each file that lies outside it. */
  public Set<String> folders(List<ForeignFile> files) {
    String root = index.rootPaths().head().toString();
    return files.stream()
        .map(ForeignFile::path)
        .map(path -> path.startsWith(root + "/") ? root : path.substring(0, path.lastIndexOf('/')))
        .collect(Collectors.toSet());
  }

  /** The current spec or else an earlier one that is the source's columns, in any order. */
  private PartitionSpec compatibleSpec(TableMetadata target, List<String> columns) {
    Set<Integer> wanted = new HashSet<>();
    columns.forEach(column -> wanted.add(target.schema().require(List.of(column)).field().id()));
    return Stream.concat(Stream.of(target.spec()), target.specs().stream())
        .filter(spec -> spec.fields().stream().allMatch(f -> f.transform() instanceof Plain))
        .filter(
            spec ->
                spec.fields().stream()
                    .filter(field -> field.transform() == Plain.IDENTITY)
                    .map(PartitionField::sourceId)
                    .collect(Collectors.toSet())
                    .equals(wanted))
        .findFirst()
        .orElseThrow(
            () ->
                SeracException.invalid(
                    "%s is partitioned by %s, and the table at %s never was. Give the table exactly those partition fields, or copy the rows with INSERT.",
                    name, columns, target.location()));
  }

  private Expression condition(StructType columns, String column, String text) {
    StructField field =
        Stream.of(columns.fields())
            .filter(candidate -> candidate.name().equalsIgnoreCase(column))
            .findFirst()
            .orElseThrow(
                () ->
                    SeracException.invalid(
                        "%s has no partition column %s. Filter on %s.",
                        name, column, List.of(columns.names())));
    Object value =
        text.equals(ExternalCatalogUtils.DEFAULT_PARTITION_NAME())
            ? null
            : cast(column, Literal.create(text, DataTypes.StringType), field.dataType());
    return new EqualNullSafe(
        DataTypeUtils.toAttribute(field), new Literal(value, field.dataType()));
  }

  private Partition partition(
      Schema schema, PartitionSpec spec, StructType columns, InternalRow values) {
    Map<Integer, @Nullable Object> bySource = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      StructField column = columns.fields()[i];
      Field field = schema.require(List.of(column.name())).field();
      Literal given = new Literal(values.get(i, column.dataType()), column.dataType());
      Object value = cast(column.name(), given, SparkTypes.toSpark(field.type()));
      if (value == null && field.required()) {
        throw SeracException.invalid(
            "%s has a null partition of the required column %s. Drop NOT NULL from the column first.",
            name, field.name());
      }
      bySource.put(field.id(), SparkValues.fromSpark(field.type(), value));
    }
    List<@Nullable Object> tuple = new ArrayList<>();
    for (PartitionField field : spec.fields()) {
      tuple.add(field.transform() == Plain.VOID ? null : bySource.get(field.sourceId()));
    }
    return new Partition(spec.id(), tuple);
  }

  private @Nullable Object cast(String column, Literal value, DataType type) {
    Option<String> zone = Option.apply(SQLConf.get().sessionLocalTimeZone());
    Cast cast = new Cast(value, type, zone, EvalMode.TRY());
    Object result = cast.resolved() ? cast.eval(null) : null;
    if (result == null && value.value() != null) {
      throw SeracException.invalid(
          "The partition value %s=%s of %s is not of type %s. Correct the value or the column's type.",
          column, value, name, type.sql());
    }
    return result;
  }
}

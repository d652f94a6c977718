package dev.serac.spark.read;

import dev.serac.metadata.Snapshot;
import dev.serac.metadata.StatisticsFile;
import dev.serac.metadata.TableMetadata;
import dev.serac.scan.ScanFile;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.settings.Settings;
import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.convert.SparkValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.colstats.ColumnStatistics;
import org.apache.spark.sql.types.DataTypes;

/** Estimates for Spark's optimizer. */
public record ScanStatistics(
    OptionalLong sizeInBytes,
    OptionalLong numRows,
    Map<NamedReference, ColumnStatistics> columnStats)
    implements Statistics {

  private record Column(
      OptionalLong distinctCount,
      Optional<Object> min,
      Optional<Object> max,
      OptionalLong nullCount)
      implements ColumnStatistics {}

  static ScanStatistics of(Selection selection, StructType projection, boolean withColumns) {
    ScanStatistics size = of(selection.plan().files(), selection.source().schema(), projection);
    return withColumns
        ? new ScanStatistics(size.sizeInBytes, size.numRows, columns(selection, projection))
        : size;
  }

  /** The size of some columns of some files. */
  public static ScanStatistics of(List<ScanFile> files, Schema schema, StructType projection) {
    long rows = 0;
    long fileBytes = 0;
    for (ScanFile file : files) {
      rows += file.liveRows().orElse(Math.max(0, file.file().recordCount()));
      fileBytes += file.file().sizeInBytes();
    }
    double width = Math.max(1, SparkTypes.toSpark(projection).defaultSize());
    double share = Math.min(1, width / SparkTypes.toSpark(schema).defaultSize());
    // Spark takes every string for 20 bytes, so the files' size guards against broadcasting long
    // ones.
    long bytes = (long) Math.max(rows * width, fileBytes * share);
    return new ScanStatistics(OptionalLong.of(bytes), OptionalLong.of(rows), Map.of());
  }

  private static Map<NamedReference, ColumnStatistics> columns(
      Selection selection, StructType projection) {
    List<Field> columns =
        projection.fields().stream()
            .filter(field -> isEstimable(field.type()) && !ReservedFields.isReserved(field.id()))
            .toList();
    // Like the row count, these describe whole files: Spark estimates the filter's effect itself.
    FileTotals totals =
        new FileTotals(
            selection
                .scan()
                .withStatistics(columns.stream().map(Field::id).collect(Collectors.toSet()))
                .plan()
                .files()
                .stream()
                .map(file -> new ScanFile(file.entry(), List.of(), true))
                .toList());
    Map<Integer, Long> distinct = distinctCounts(selection.source());
    Map<NamedReference, ColumnStatistics> statistics = new HashMap<>();
    for (Field column : columns) {
      statistics.put(
          SparkTransforms.reference(selection.source().schema().require(column.id())),
          new Column(
              unboxed(Optional.ofNullable(distinct.get(column.id()))),
              bound(totals, column, false),
              bound(totals, column, true),
              unboxed(totals.nulls(column))));
    }
    return statistics;
  }

  /** Spark 3.5 fails to estimate a comparison on a zoneless timestamp that has any statistic. */
  private static boolean isEstimable(Type type) {
    return type.isOrdered() && !SparkTypes.toSpark(type).equals(DataTypes.TimestampNTZType);
  }

  /** Spark takes a time for a string, and has no use for the bounds of one. */
  private static Optional<Object> bound(FileTotals totals, Field column, boolean greatest) {
    return totals
        .extreme(column, greatest)
        .filter(value -> column.type() != Primitive.TIME)
        .map(value -> SparkValues.toSpark(column.type(), value));
  }

  /** From the newest ancestor that has sketches. */
  private static Map<Integer, Long> distinctCounts(ScanSource source) {
    TableMetadata table = source.metadata();
    Map<Integer, Long> counts = new HashMap<>();
    for (Snapshot snapshot :
        source.snapshot() == null ? List.<Snapshot>of() : table.ancestors(source.snapshot())) {
      for (StatisticsFile file : table.statistics()) {
        if (file.snapshotId() == snapshot.id()) {
          file.blobs().stream()
              .filter(blob -> blob.fieldIds().size() == 1)
              .forEach(
                  blob ->
                      new Settings(blob.properties())
                          .findLong("ndv")
                          .ifPresent(count -> counts.putIfAbsent(blob.fieldIds().get(0), count)));
        }
      }
    }
    return counts;
  }

  private static OptionalLong unboxed(Optional<Long> value) {
    return value.map(OptionalLong::of).orElse(OptionalLong.empty());
  }
}

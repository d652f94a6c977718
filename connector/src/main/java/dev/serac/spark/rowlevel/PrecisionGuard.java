package dev.serac.spark.rowlevel;

import dev.serac.data.read.TableRead;
import dev.serac.deletes.Positions;
import dev.serac.error.SeracException;
import dev.serac.filter.Truth;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.scan.Split;
import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.VariantJson;
import dev.serac.spark.job.SparkWorkers;
import dev.serac.spark.read.ScanSource;
import dev.serac.vector.Batch;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.LongColumn;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * An updated row passes through Spark, which has neither nanoseconds nor variants. This refuses the
 * statement if a value that it read would not come out of that passage as it went in.
 */
final class PrecisionGuard {
  private PrecisionGuard() {}

  static void check(SparkSession spark, RowChange change, List<TouchedFile> touched) {
    List<Field> columns =
        new ArrayList<>(
            change.columnsRead().fields().stream()
                .filter(column -> !ReservedFields.isReserved(column.id()) && isAtRisk(column))
                .toList());
    if (columns.isEmpty()) {
      return;
    }
    columns.add(0, ReservedFields.POSITION);
    ScanSource source = change.source();
    TableRead read =
        TableRead.of(
            source.metadata(), source.table().storage(), new StructType(columns), Truth.TRUE);
    String description = change.description();
    long bytes = touched.stream().mapToLong(file -> file.source().file().sizeInBytes()).sum();
    SparkWorkers.forBytes(spark, description, bytes)
        .map(touched, file -> check(description, read, file));
  }

  private static boolean isAtRisk(Field column) {
    return Schema.of(column).paths().stream()
        .map(path -> path.field().type())
        .anyMatch(type -> type.hasNanoseconds() || type == Primitive.VARIANT);
  }

  private static boolean check(String description, TableRead read, TouchedFile file) {
    Positions dead = file.dead(read.storage());
    try (BatchReader batches = read.open(Split.whole(file.source()), new ReadCounters())) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        boolean[] changed = new boolean[batch.size()];
        dead.mark(((LongColumn) batch.column(0)).values(), batch.size(), changed);
        for (int i = 1; i < batch.columns().size(); i++) {
          Field column = read.projection().fields().get(i);
          for (int row = 0; row < batch.size(); row++) {
            if (changed[row]
                && !survives(
                    column.type(), ColumnValues.get(batch.column(i), column.type(), row))) {
              throw SeracException.unsupported(
                  "%s would lose precision in column %s, whose values in %s Spark 3.5 cannot hold exactly. Assign that column too, or use an engine that has its type.",
                  description, column.name(), file.path());
            }
          }
        }
      }
    }
    return true;
  }

  private static boolean survives(Type type, @Nullable Object value) {
    if (value == null) {
      return true;
    }
    List<Field> children = type.children();
    return switch (type.kind()) {
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> (long) value % 1000 == 0;
      case VARIANT -> survivesAsJson((List<?>) value);
      case STRUCT ->
          IntStream.range(0, children.size())
              .allMatch(i -> survives(children.get(i).type(), ((List<?>) value).get(i)));
      case LIST ->
          ((List<?>) value).stream().allMatch(element -> survives(children.get(0).type(), element));
      case MAP ->
          ((Map<?, ?>) value)
              .entrySet().stream()
                  .allMatch(
                      entry ->
                          survives(children.get(0).type(), entry.getKey())
                              && survives(children.get(1).type(), entry.getValue()));
      default -> true;
    };
  }

  private static boolean survivesAsJson(List<?> variant) {
    byte[] json =
        VariantJson.toJson(
            ((Bytes) variant.get(0)).asBuffer(), ((Bytes) variant.get(1)).asBuffer());
    return VariantJson.fromJson(new String(json, StandardCharsets.UTF_8)).equals(variant);
  }
}

package dev.serac.spark.convert;

import dev.serac.error.SeracException;
import dev.serac.partition.Bucket;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.partition.SortOrder;
import dev.serac.partition.Temporal;
import dev.serac.partition.Transform;
import dev.serac.partition.Truncate;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.LogicalExpressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import scala.collection.JavaConverters;

/** Partition transforms and sort orders, both ways. */
public final class SparkTransforms {
  /** A transform of a column that is still known by name. */
  public record Applied(List<String> column, Transform transform) {
    /** Finds the column, and checks that the transform takes it. */
    public FieldPath source(Schema schema) {
      FieldPath path = schema.require(column);
      Type type = path.field().type();
      if (path.isRepeated() || !transform.accepts(type)) {
        throw SeracException.invalid(
            "Cannot apply %s to %s of type %s. Use another transform, or a primitive column outside lists and maps.",
            transform, path, type);
      }
      return path;
    }
  }

  private SparkTransforms() {}

  public static NamedReference reference(FieldPath path) {
    return reference(path.names());
  }

  public static NamedReference reference(List<String> names) {
    return LogicalExpressions.reference(JavaConverters.asScalaBuffer(names).toList());
  }

  /**
   * Whether the catalog's function, given the column as Spark sees it, groups rows exactly as the
   * transform does.
   */
  public static boolean isExactInSpark(Transform transform, Type source) {
    if (transform instanceof Bucket) {
      return source != Primitive.UUID && source != Primitive.TIME;
    }
    return transform == Plain.IDENTITY
        ? !source.hasNanoseconds()
        : transform instanceof Temporal || transform instanceof Truncate;
  }

  /** The spec's fields, less those that were dropped. */
  public static org.apache.spark.sql.connector.expressions.Transform[] toSpark(
      PartitionSpec spec, Schema schema) {
    return spec.fields().stream()
        .filter(field -> field.transform() != Plain.VOID)
        .flatMap(
            field -> schema.find(field.sourceId()).map(p -> toSpark(field.transform(), p)).stream())
        .toArray(org.apache.spark.sql.connector.expressions.Transform[]::new);
  }

  public static org.apache.spark.sql.connector.expressions.Transform toSpark(
      Transform transform, FieldPath source) {
    NamedReference column = reference(source);
    if (transform instanceof Bucket bucket) {
      return LogicalExpressions.bucket(bucket.count(), new NamedReference[] {column});
    }
    if (transform instanceof Truncate truncate) {
      return Expressions.apply("truncate", Expressions.literal(truncate.width()), column);
    }
    if (transform instanceof Temporal period) {
      return switch (period) {
        case YEAR -> LogicalExpressions.years(column);
        case MONTH -> LogicalExpressions.months(column);
        case DAY -> LogicalExpressions.days(column);
        case HOUR -> LogicalExpressions.hours(column);
      };
    }
    return transform == Plain.IDENTITY
        ? LogicalExpressions.identity(column)
        : Expressions.apply(transform.toString(), column);
  }

  public static org.apache.spark.sql.connector.expressions.SortOrder toSpark(
      SortOrder.Key key, Schema schema) {
    return Expressions.sort(
        toSpark(key.transform(), schema.require(key.sourceId())),
        key.descending() ? SortDirection.DESCENDING : SortDirection.ASCENDING,
        key.nullsFirst() ? NullOrdering.NULLS_FIRST : NullOrdering.NULLS_LAST);
  }

  public static Applied fromSpark(org.apache.spark.sql.connector.expressions.Transform transform) {
    return fromSpark(transform.name(), transform.arguments())
        .orElseThrow(
            () ->
                SeracException.invalid(
                    "%s is not a transform. Use a column, bucket(n, column), truncate(width, column), or years, months, days or hours of a column.",
                    transform.describe()));
  }

  /** Reads a call of a transform or of its catalog function. A size may come first or last. */
  public static Optional<Applied> fromSpark(String name, Expression[] arguments) {
    List<NamedReference> columns =
        Arrays.stream(arguments)
            .filter(NamedReference.class::isInstance)
            .map(NamedReference.class::cast)
            .toList();
    List<Integer> sizes = Arrays.stream(arguments).flatMap(a -> size(a).stream()).toList();
    if (columns.size() != 1 || sizes.size() != arguments.length - 1) {
      return Optional.empty();
    }
    Transform transform =
        switch (name.toLowerCase(Locale.ROOT) + "/" + sizes.size()) {
          case "identity/0" -> Plain.IDENTITY;
          case "year/0", "years/0" -> Temporal.YEAR;
          case "month/0", "months/0" -> Temporal.MONTH;
          case "day/0", "days/0", "date/0" -> Temporal.DAY;
          case "hour/0", "hours/0", "date_hour/0" -> Temporal.HOUR;
          case "bucket/1" -> new Bucket(sizes.get(0));
          case "truncate/1" -> new Truncate(sizes.get(0));
          default -> null;
        };
    return Optional.ofNullable(transform)
        .map(found -> new Applied(List.of(columns.get(0).fieldNames()), found));
  }

  private static Optional<Integer> size(Expression argument) {
    return argument instanceof Literal<?> literal
            && literal.value() instanceof Number number
            && number.doubleValue() == number.intValue()
        ? Optional.of(number.intValue())
        : Optional.empty();
  }

  public static SortOrder.Key fromSpark(
      org.apache.spark.sql.connector.expressions.SortOrder key, Schema schema) {
    Applied applied =
        fromSpark((org.apache.spark.sql.connector.expressions.Transform) key.expression());
    return new SortOrder.Key(
        applied.source(schema).field().id(),
        applied.transform(),
        key.direction() == SortDirection.DESCENDING,
        key.nullOrdering() == NullOrdering.NULLS_FIRST);
  }
}

package dev.serac.spark.read;

import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.convert.SparkValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.types.StructType;

/** COUNT, MIN and MAX, answered from the manifests without reading a data file. */
record AggregateScan(String description, List<Field> columns, List<Object> values)
    implements LocalScan {

  /** The answer, if the manifests give all of it exactly. */
  static Optional<AggregateScan> of(Selection selection, Aggregation aggregation) {
    Schema schema = selection.source().schema();
    List<AggregateFunc> functions = List.of(aggregation.aggregateExpressions());
    if (aggregation.groupByExpressions().length > 0
        || !functions.stream()
            .allMatch(
                function ->
                    function instanceof CountStar || column(schema, function).isPresent())) {
      return Optional.empty();
    }
    Set<Integer> fieldIds =
        functions.stream()
            .flatMap(function -> column(schema, function).stream())
            .map(Field::id)
            .collect(Collectors.toSet());
    FileTotals totals =
        new FileTotals(
            (fieldIds.isEmpty()
                    ? selection.plan()
                    : selection.scan().withStatistics(fieldIds).plan())
                .files());
    List<Field> columns = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (AggregateFunc function : functions) {
      Field column = column(schema, function).orElse(null);
      boolean extreme = function instanceof Min || function instanceof Max;
      Optional<?> value =
          column == null
              ? totals.rows()
              : extreme
                  ? totals.extreme(column, function instanceof Max)
                  : totals.nulls(column).flatMap(nulls -> totals.rows().map(rows -> rows - nulls));
      if (value.isEmpty()) {
        return Optional.empty();
      }
      columns.add(
          Field.optional(
              columns.size(),
              function.describe(),
              extreme && column != null ? column.type() : Primitive.LONG));
      values.add(value.get());
    }
    return Optional.of(new AggregateScan(selection.toString(), columns, values));
  }

  /** Only top-level columns: writers disagree on how to count the nulls of nested ones. */
  private static Optional<Field> column(Schema schema, AggregateFunc function) {
    boolean known =
        function instanceof Min
            || function instanceof Max
            || (function instanceof Count count && !count.isDistinct());
    if (!known
        || !(function.children()[0] instanceof NamedReference name)
        || name.fieldNames().length != 1) {
      return Optional.empty();
    }
    return schema
        .find(Arrays.asList(name.fieldNames()))
        .map(FieldPath::field)
        .filter(field -> field.type().isOrdered());
  }

  @Override
  public StructType readSchema() {
    return SparkTypes.toSpark(columns);
  }

  @Override
  public InternalRow[] rows() {
    return new InternalRow[] {SparkValues.toRow(columns, values)};
  }
}

package dev.serac.spark.rowlevel;

import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.schema.Schema;
import dev.serac.spark.convert.SparkFilters;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.FieldReference;
import org.apache.spark.sql.connector.expressions.LiteralValue;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import scala.collection.JavaConverters;

/** Turns the values that a source has for one key into a filter on the target, of bounded size. */
final class KeyCollector {
  private static final int MAX_PENDING = 1 << 17;

  private final Schema target;
  private final MergeKey key;
  private final int maxRanges;
  private final Expression column;
  private final Set<Object> pending = new LinkedHashSet<>();
  private boolean sawNull;
  private Filter collected = Truth.FALSE;

  KeyCollector(Schema target, MergeKey key, int maxRanges) {
    this.target = target;
    this.key = key;
    this.maxRanges = maxRanges;
    this.column = new FieldReference(JavaConverters.asScalaBuffer(key.column()).toList());
  }

  void add(InternalRow row) {
    if (row.isNullAt(key.ordinal())) {
      sawNull = true;
    } else if (pending.add(InternalRow.copyValue(row.get(key.ordinal(), key.type())))
        && pending.size() == MAX_PENDING) {
      foldPending();
    }
  }

  Filter finish() {
    foldPending();
    if (sawNull && key.nullSafe()) {
      include(new Predicate("IS_NULL", new Expression[] {column}));
    }
    return collected;
  }

  private void foldPending() {
    if (!pending.isEmpty()) {
      List<Expression> operands = new ArrayList<>(List.of(column));
      pending.forEach(value -> operands.add(new LiteralValue<>(value, key.type())));
      include(new Predicate("IN", operands.toArray(Expression[]::new)));
      pending.clear();
    }
  }

  private void include(Predicate predicate) {
    collected =
        Filter.or(collected, SparkFilters.inclusive(target, predicate)).widenedTo(maxRanges);
  }
}

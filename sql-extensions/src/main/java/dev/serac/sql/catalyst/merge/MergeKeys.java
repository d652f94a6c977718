package dev.serac.sql.catalyst.merge;

import dev.serac.spark.rowlevel.MergeKey;
import dev.serac.sql.catalyst.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.util.ColumnOrField;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import scala.Option;
import scala.collection.Seq;

/** Finds where a MERGE's condition requires a target column to equal a value of the source. */
final class MergeKeys {
  private final MergeIntoTable merge;
  private final int firstOrdinal;
  private final List<MergeKey> keys = new ArrayList<>();
  private final List<Expression> values = new ArrayList<>();

  /** The source's rows are to hold {@link #values} from {@code firstOrdinal} on. */
  MergeKeys(MergeIntoTable merge, int firstOrdinal) {
    this.merge = merge;
    this.firstOrdinal = firstOrdinal;
    // Such a clause acts on the very rows that no key matches.
    if (merge.notMatchedBySourceActions().isEmpty()) {
      visit(merge.mergeCondition());
    }
  }

  List<MergeKey> keys() {
    return keys;
  }

  List<Expression> values() {
    return values;
  }

  private void visit(Expression condition) {
    if (condition instanceof And both) {
      visit(both.left());
      visit(both.right());
    } else if (condition instanceof EqualTo || condition instanceof EqualNullSafe) {
      BinaryComparison equality = (BinaryComparison) condition;
      add(equality.left(), equality.right(), condition instanceof EqualNullSafe);
      add(equality.right(), equality.left(), condition instanceof EqualNullSafe);
    }
  }

  private void add(Expression target, Expression value, boolean nullSafe) {
    if (target instanceof Cast cast
        && isExact(cast.child().dataType())
        && isExact(cast.dataType())
        && Cast.canUpCast(cast.child().dataType(), cast.dataType())) {
      // A value that does not fit the narrower column becomes null, and could match nothing anyway.
      add(
          cast.child(),
          new Cast(value, cast.child().dataType(), cast.timeZoneId(), EvalMode.TRY()),
          nullSafe);
      return;
    }
    Option<Seq<String>> column = ColumnOrField.unapply(target);
    if (column.isDefined()
        && target.references().subsetOf(merge.targetTable().outputSet())
        && value.references().subsetOf(merge.sourceTable().outputSet())
        && value.deterministic()
        && !SubqueryExpression.hasSubquery(value)) {
      keys.add(
          new MergeKey(
              List.copyOf(Plans.list(column.get())),
              firstOrdinal + values.size(),
              value.dataType(),
              nullSafe));
      // Spark may never compute the key of a row that another condition rules out.
      values.add(new TryEval(value));
    }
  }

  private static boolean isExact(DataType type) {
    return type instanceof IntegralType || type instanceof DecimalType;
  }
}

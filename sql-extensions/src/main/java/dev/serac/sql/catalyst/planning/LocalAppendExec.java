package dev.serac.sql.catalyst.planning;

import dev.serac.manifest.ContentFile;
import dev.serac.spark.write.SeracWrite;
import dev.serac.spark.write.WriteMetrics;
import dev.serac.sql.catalyst.Plans;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.AppendDataExec;
import org.apache.spark.sql.execution.datasources.v2.V2CommandExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import scala.collection.IndexedSeq;
import scala.collection.Iterator;
import scala.collection.Seq;
import scala.collection.immutable.Map;

/** Appends rows that are already on the driver from there, since a job would take longer. */
public final class LocalAppendExec extends V2CommandExec {
  private final AppendDataExec append;
  private final SparkPlan rows;

  public LocalAppendExec(AppendDataExec append, SparkPlan rows) {
    this.append = append;
    this.rows = rows;
  }

  @Override
  public Seq<InternalRow> run() {
    List<ContentFile> files = ((SeracWrite) append.write()).runOnDriver(rows.executeCollect());
    WriteMetrics.of(files).forEach((name, value) -> metrics().apply(name).set(value));
    SQLMetrics.postDriverMetricUpdates(
        sparkContext(),
        sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        metrics().values().toList());
    append.refreshCache().apply();
    return Plans.seq(List.of());
  }

  @Override
  public Map<String, SQLMetric> metrics() {
    return append.metrics();
  }

  @Override
  public Seq<Attribute> output() {
    return append.output();
  }

  @Override
  public Seq<SparkPlan> children() {
    return Plans.seq(List.of(rows));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new LocalAppendExec(append, children.head());
  }

  @Override
  public Iterator<Object> stringArgs() {
    return Plans.<Object>seq(List.of(append.write())).iterator();
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return List.of(append, rows).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof LocalAppendExec;
  }
}

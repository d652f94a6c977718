package dev.serac.spark.read.change;

import dev.serac.spark.convert.SparkTypes;
import dev.serac.spark.read.ScanMetrics;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;

/** How a {@link ChangeQuery} describes itself to Spark. */
interface QueryScan extends Scan {
  ChangeQuery query();

  @Override
  default StructType readSchema() {
    return SparkTypes.toSpark(query().projection().fields());
  }

  @Override
  default String description() {
    return query().toString();
  }

  /** Saying so spares Spark from planning the tasks just to ask. */
  @Override
  default ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  default CustomMetric[] supportedCustomMetrics() {
    return ScanMetrics.ofTasks();
  }
}

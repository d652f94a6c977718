package dev.serac.spark.write;

import dev.serac.manifest.ContentFile;
import dev.serac.spark.convert.SumMetric;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.OutputMetrics;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.AccumulatorV2;
import scala.collection.JavaConverters;

/** What the Spark UI shows of a write. */
public enum WriteMetrics {
  FILES("files written"),
  ROWS("rows written"),
  BYTES("bytes written");

  private final String label;

  WriteMetrics(String label) {
    this.label = label;
  }

  public static CustomMetric[] supported() {
    return Arrays.stream(values())
        .map(metric -> new SumMetric(metric.label))
        .toArray(CustomMetric[]::new);
  }

  /**
   * Counts files that the current task has finished. Spark last asks a writer for its metrics
   * before the files are complete, so they go straight to the task's accumulators.
   */
  public static void report(List<ContentFile> files) {
    TaskMetrics task = TaskContext.get().taskMetrics();
    OutputMetrics output = task.outputMetrics();
    output.setRecordsWritten(output.recordsWritten() + ROWS.of(files));
    output.setBytesWritten(output.bytesWritten() + BYTES.of(files));
    for (AccumulatorV2<?, ?> accumulator : JavaConverters.seqAsJavaList(task.accumulators())) {
      for (WriteMetrics metric : values()) {
        if (accumulator instanceof SQLMetric shown && shown.name().contains(metric.label)) {
          shown.add(metric.of(files));
        }
      }
    }
  }

  private long of(List<ContentFile> files) {
    return switch (this) {
      case FILES -> files.size();
      case ROWS -> files.stream().mapToLong(ContentFile::recordCount).sum();
      case BYTES -> files.stream().mapToLong(ContentFile::contentSizeInBytes).sum();
    };
  }
}

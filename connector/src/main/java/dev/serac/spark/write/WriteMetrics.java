package dev.serac.spark.write;

import dev.serac.manifest.ContentFile;
import dev.serac.spark.convert.SumMetric;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.OutputMetrics;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.AccumulatorV2;
import scala.collection.JavaConverters;

/** What the Spark UI shows of a write. */
public final class WriteMetrics {
  private static final String FILES = "files written";
  private static final String ROWS = "rows written";
  private static final String BYTES = "bytes written";

  private WriteMetrics() {}

  public static CustomMetric[] supported() {
    return Stream.of(FILES, ROWS, BYTES).map(SumMetric::new).toArray(CustomMetric[]::new);
  }

  /** Each metric's value, by its name. */
  public static Map<String, Long> of(List<ContentFile> files) {
    return Map.of(FILES, (long) files.size(), ROWS, rows(files), BYTES, bytes(files));
  }

  /**
   * Counts files that the current task, if there is one, has finished. Spark last asks a writer for
   * its metrics before the files are complete, so they go straight to the task's accumulators.
   */
  public static void report(List<ContentFile> files) {
    if (TaskContext.get() == null) {
      return;
    }
    TaskMetrics task = TaskContext.get().taskMetrics();
    OutputMetrics output = task.outputMetrics();
    output.setRecordsWritten(output.recordsWritten() + rows(files));
    output.setBytesWritten(output.bytesWritten() + bytes(files));
    Map<String, Long> values = of(files);
    for (AccumulatorV2<?, ?> accumulator : JavaConverters.seqAsJavaList(task.accumulators())) {
      if (accumulator instanceof SQLMetric shown && shown.name().isDefined()) {
        Optional.ofNullable(values.get(shown.name().get()))
            .ifPresent(value -> shown.add((long) value));
      }
    }
  }

  private static long rows(List<ContentFile> files) {
    return files.stream().mapToLong(ContentFile::recordCount).sum();
  }

  private static long bytes(List<ContentFile> files) {
    return files.stream().mapToLong(ContentFile::contentSizeInBytes).sum();
  }
}

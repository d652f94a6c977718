package dev.serac.spark.read;

import dev.serac.format.ReadCounters;
import dev.serac.scan.ScanCounts;
import dev.serac.scan.ScanFile;
import dev.serac.scan.ScanPlan;
import dev.serac.spark.convert.SumMetric;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** What the Spark UI shows of a scan: how much was read and skipped at each level. */
public final class ScanMetrics {
  private ScanMetrics() {}

  public static CustomMetric[] all() {
    ScanPlan nothing = new ScanPlan(List.of(), new ScanCounts(0, 0, 0, 0));
    return sums(Stream.concat(Arrays.stream(of(nothing)), Arrays.stream(of(new ReadCounters()))));
  }

  /** The metrics that tasks report. */
  public static CustomMetric[] ofTasks() {
    return sums(Arrays.stream(of(new ReadCounters())));
  }

  private static CustomMetric[] sums(Stream<CustomTaskMetric> values) {
    return values.map(metric -> new SumMetric(metric.name())).toArray(CustomMetric[]::new);
  }

  static CustomTaskMetric[] of(ScanPlan plan) {
    ScanCounts counts = plan.counts();
    List<ScanFile> files = plan.files();
    return new CustomTaskMetric[] {
      new SumMetric.Value("manifests read", counts.manifestsRead()),
      new SumMetric.Value("manifests skipped", counts.manifestsSkipped()),
      new SumMetric.Value("files read", files.size()),
      new SumMetric.Value("files skipped", counts.filesSkipped()),
      new SumMetric.Value(
          "bytes in files read", files.stream().mapToLong(file -> file.file().sizeInBytes()).sum()),
      new SumMetric.Value(
          "files with deletes", files.stream().filter(file -> !file.deletes().isEmpty()).count()),
      new SumMetric.Value("delete files skipped", counts.deleteFilesSkipped())
    };
  }

  static CustomTaskMetric[] of(ReadCounters counters) {
    return Arrays.stream(ReadCounters.Counter.values())
        .map(
            counter ->
                new SumMetric.Value(
                    counter.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                    counters.get(counter)))
        .toArray(CustomTaskMetric[]::new);
  }
}

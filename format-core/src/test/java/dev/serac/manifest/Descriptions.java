package dev.serac.manifest;

import dev.serac.scan.ScanFile;
import dev.serac.scan.ScanPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;

/** Both libraries' plans, as text that can be compared. */
public final class Descriptions {
  private Descriptions() {}

  public static List<String> of(ScanPlan plan) {
    return plan.files().stream().map(Descriptions::of).toList();
  }

  private static String of(ScanFile planned) {
    ContentFile file = planned.file();
    return text(
        file.path(),
        file.partition().specId(),
        file.partition().values(),
        file.recordCount(),
        planned.entry().dataSequenceNumber(),
        planned.entry().fileSequenceNumber(),
        file.firstRowId(),
        planned.deletes().stream().map(delete -> delete.file().path()).sorted().toList());
  }

  public static List<String> of(TableScan scan) throws IOException {
    List<String> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
      for (FileScanTask task : tasks) {
        var file = task.file();
        files.add(
            text(
                file.location(),
                file.specId(),
                values(file.partition()),
                file.recordCount(),
                file.dataSequenceNumber(),
                file.fileSequenceNumber(),
                file.firstRowId(),
                task.deletes().stream().map(delete -> delete.location()).sorted().toList()));
      }
    }
    return files;
  }

  private static List<Object> values(StructLike tuple) {
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < tuple.size(); i++) {
      values.add(tuple.get(i, Object.class));
    }
    return values;
  }

  private static String text(Object... parts) {
    return Arrays.toString(parts);
  }
}

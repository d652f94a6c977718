package dev.serac.data.change;

import dev.serac.deletes.Positions;
import dev.serac.scan.ScanFile;
import dev.serac.scan.ScanTask;
import dev.serac.scan.Split;
import dev.serac.scan.TaskPlanner;
import dev.serac.scan.change.FileChange;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The part of a change that lies in one split.
 *
 * @param survivors the positions of the rows that really changed, if {@link Carryovers} has looked
 */
public record ChangeSplit(FileChange change, Split split, @Nullable Positions survivors)
    implements Serializable {

  /** Deals changes out to tasks, in their order. */
  public static List<List<ChangeSplit>> tasks(List<FileChange> changes, TaskPlanner planner) {
    // Several changes can concern one file, so each gets an object of its own.
    IdentityHashMap<ScanFile, FileChange> owners = new IdentityHashMap<>();
    List<ScanFile> files = new ArrayList<>();
    for (FileChange change : changes) {
      ScanFile source = change.source();
      ScanFile own = new ScanFile(source.entry(), source.deletes(), source.allRowsMatch());
      owners.put(own, change);
      files.add(own);
    }
    List<List<ChangeSplit>> tasks = new ArrayList<>();
    for (ScanTask task : planner.plan(files)) {
      tasks.add(
          task.splits().stream()
              .map(s -> new ChangeSplit(Objects.requireNonNull(owners.get(s.source())), s, null))
              .toList());
    }
    return tasks;
  }
}

package dev.serac.maintain;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableProperties;
import dev.serac.storage.Workers;
import java.util.List;

/** Drops a table and deletes the files that it refers to and owns, and no others. */
public final class Purge {
  private Purge() {}

  /** Returns whether the table still existed. */
  public static boolean run(Table table) {
    if (!TableProperties.allowsDeletingFiles(table.metadata().settings())) {
      throw SeracException.invalid(
          "Cannot purge %s: gc.enabled is false, so another table may own its files. Drop it without PURGE.",
          table);
    }
    Ownership ownership = new Ownership(table);
    List<String> files =
        new Reachable(table.metadata(), table.storage(), bytes -> Workers.LOCAL)
            .all().stream()
                .filter(need -> !need.role().isContent() || ownership.owns(need.path()))
                .map(Reachable.Need::path)
                .toList();
    return table.catalog().purge(table.name(), () -> Deletion.DEFAULT.run(table.storage(), files));
  }
}

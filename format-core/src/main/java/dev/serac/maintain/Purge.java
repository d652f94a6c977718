package dev.serac.maintain;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableProperties;
import dev.serac.storage.Workers;
import java.util.Set;

/** Drops a table and deletes the files that it refers to, and no others. */
public final class Purge {
  private Purge() {}

  /** Returns whether the table still existed. */
  public static boolean run(Table table) {
    if (!TableProperties.allowsDeletingFiles(table.metadata().settings())) {
      throw SeracException.invalid(
          "Cannot purge %s: gc.enabled is false, so another table may own its files. Drop it without PURGE.",
          table);
    }
    Set<String> files = Reachable.files(table.metadata(), table.storage(), Workers.LOCAL).keySet();
    return table.catalog().purge(table.name(), () -> table.storage().delete(files));
  }
}

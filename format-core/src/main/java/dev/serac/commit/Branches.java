package dev.serac.commit;

import dev.serac.error.SeracException;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Where a write to a branch starts. */
public final class Branches {
  private Branches() {}

  /** The snapshot that a write builds on: the branch's head, or main's if it is yet to be made. */
  public static @Nullable Snapshot head(TableMetadata table, String branch) {
    Ref ref = table.refs().get(branch);
    if (ref != null && !ref.isBranch()) {
      throw SeracException.invalid(
          "Cannot write to %s of the table at %s, which is a tag. Write to a branch.",
          branch, table.location());
    }
    return table.head(branch).or(table::currentSnapshot).orElse(null);
  }
}

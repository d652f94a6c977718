package dev.serac.catalog;

import dev.serac.metadata.Change;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A request to move a table from one version to the next.
 *
 * @param changes all that leads from {@link #base} to {@code next}
 * @param awaitFiles returns once the files that {@code next} refers to are stored. A catalog does
 *     its own preparations first, and calls this before it swaps.
 */
public record Proposal(Table table, List<Change> changes, TableMetadata next, Runnable awaitFiles) {

  /** Proposes a table's staged changes, and then some more. */
  public static Proposal of(Table table, List<Change> more, long nowMillis, Runnable awaitFiles) {
    List<Change> changes = Stream.concat(table.staged().stream(), more.stream()).toList();
    TableMetadata base = table.committed();
    return new Proposal(
        table,
        changes,
        base == null ? TableMetadata.create(changes, nowMillis) : base.apply(changes, nowMillis),
        awaitFiles);
  }

  public boolean isBuiltOn(TableMetadata version) {
    TableMetadata base = base();
    return base != null && Objects.equals(base.metadataFile(), version.metadataFile());
  }

  /** The snapshot that it adds, if any. */
  public Optional<Snapshot> snapshot() {
    return snapshotIn(changes);
  }

  public static Optional<Snapshot> snapshotIn(List<Change> changes) {
    return changes.stream()
        .filter(Change.AddSnapshot.class::isInstance)
        .map(change -> ((Change.AddSnapshot) change).snapshot())
        .reduce((earlier, later) -> later);
  }

  /** The version that must still be current, or null if the table must not exist. */
  public @Nullable TableMetadata base() {
    return table.committed();
  }
}

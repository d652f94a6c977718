package dev.serac.metadata;

import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata.SnapshotLogEntry;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the snapshot that a user names by version or by time. */
public final class Versions {
  private static final int MAX_LISTED = 20;

  private Versions() {}

  /**
   * Reads VERSION AS OF: a snapshot id, else a branch or tag, else a non-zero sequence number among
   * main's retained ancestors.
   */
  public static Snapshot resolve(TableMetadata table, String version) {
    Optional<Long> number = number(version);
    return number
        .flatMap(table::snapshot)
        .or(() -> table.head(version))
        .or(() -> table.head(version.strip()))
        .or(
            () ->
                number.flatMap(
                    wanted ->
                        mainLine(table).stream()
                            .filter(snapshot -> wanted != 0 && snapshot.sequenceNumber() == wanted)
                            .findFirst()))
        .orElseThrow(() -> unknown(table, "version '" + version + "'"));
  }

  /** Whether a version means a branch, which reads with the current schema, not its snapshot's. */
  public static boolean isBranch(TableMetadata table, String version) {
    Ref ref = table.refs().getOrDefault(version, table.refs().get(version.strip()));
    return ref != null && ref.isBranch() && number(version).flatMap(table::snapshot).isEmpty();
  }

  public static Snapshot byId(TableMetadata table, long snapshotId) {
    return table.snapshot(snapshotId).orElseThrow(() -> unknown(table, "snapshot " + snapshotId));
  }

  public static Snapshot byRef(TableMetadata table, String name) {
    return table.head(name).orElseThrow(() -> unknown(table, "branch or tag '" + name + "'"));
  }

  /** The snapshot that was current at a time, by the snapshot log, so that rollbacks count. */
  public static Optional<Snapshot> findAsOf(TableMetadata table, long millis) {
    return table.snapshotLog().stream()
        .filter(entry -> entry.timestampMillis() <= millis)
        .reduce((earlier, later) -> later)
        .map(entry -> byId(table, entry.snapshotId()));
  }

  public static Snapshot asOf(TableMetadata table, long millis) {
    List<SnapshotLogEntry> log = table.snapshotLog();
    return findAsOf(table, millis)
        .orElseThrow(
            () ->
                SeracException.invalid(
                    "The table at %s has no snapshot as of %s. %s",
                    table.location(),
                    Instant.ofEpochMilli(millis),
                    log.isEmpty()
                        ? "It has no history yet."
                        : "Use "
                            + Instant.ofEpochMilli(log.get(0).timestampMillis())
                            + " or later."));
  }

  private static Optional<Long> number(String version) {
    return Optional.of(version.strip())
        .filter(text -> text.matches("-?[0-9]{1,19}"))
        .map(BigInteger::new)
        .filter(number -> number.bitLength() < Long.SIZE)
        .map(BigInteger::longValue);
  }

  /** The current snapshot and its retained ancestors, newest first. */
  public static List<Snapshot> mainLine(TableMetadata table) {
    return table.currentSnapshot().map(table::ancestors).orElse(List.of());
  }

  private static SeracException unknown(TableMetadata table, String wanted) {
    if (table.snapshots().isEmpty()) {
      return SeracException.invalid(
          "The table at %s has no %s: it has no snapshots yet.", table.location(), wanted);
    }
    List<Long> sequenceNumbers =
        mainLine(table).stream()
            .map(Snapshot::sequenceNumber)
            .filter(number -> number != 0)
            .sorted()
            .toList();
    return SeracException.invalid(
        "The table at %s has no %s. Valid versions are the sequence numbers %s, the branches and tags %s, and the snapshot ids %s.",
        table.location(),
        wanted,
        abridge(sequenceNumbers),
        abridge(List.copyOf(table.refs().keySet())),
        abridge(table.snapshots().stream().map(Snapshot::id).toList()));
  }

  private static List<?> abridge(List<?> items) {
    if (items.size() <= MAX_LISTED) {
      return items;
    }
    List<Object> ends = new ArrayList<>(items.subList(0, MAX_LISTED / 2));
    ends.add("... " + (items.size() - MAX_LISTED) + " more ...");
    ends.addAll(items.subList(items.size() - MAX_LISTED / 2, items.size()));
    return ends;
  }
}

package dev.serac.commit;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The summary keys by which a snapshot's changes are published to a branch only once. */
public final class Publications {
  /** The write-audit-publish id that a snapshot was staged under. */
  public static final String WAP_ID = "wap.id";

  private static final String PUBLISHED_WAP_ID = "published-wap-id";
  private static final String SOURCE_ID = "source-snapshot-id";
  private static final String PIN = "serac-cherry-pick-source";

  private Publications() {}

  /** The summary of a commit that repeats a snapshot's changes. */
  public static Map<String, String> summary(Snapshot source) {
    Map<String, String> summary = new HashMap<>(Map.of(SOURCE_ID, Long.toString(source.id())));
    summary.compute(PUBLISHED_WAP_ID, (key, none) -> source.summary().get(WAP_ID));
    return summary;
  }

  static boolean isPublication(Map<String, String> summary) {
    return summary.containsKey(SOURCE_ID);
  }

  /**
   * Changes that cancel out, but fail if the snapshot that a commit repeats has expired. A REST
   * catalog takes no such requirement.
   */
  static List<Change> pinSource(TableMetadata table, Map<String, String> summary) {
    return find(table, summary.get(SOURCE_ID))
        .map(
            source ->
                List.<Change>of(
                    new Change.SetRef(PIN, Ref.tag(source.id())), new Change.RemoveRef(PIN)))
        .orElse(List.of());
  }

  /** Refuses to repeat a snapshot that has expired since it was read, and its files with it. */
  static void refuseExpired(Table table, TableMetadata loaded, Map<String, String> summary) {
    String sourceId = summary.get(SOURCE_ID);
    if (find(loaded, sourceId).isPresent() && find(table.metadata(), sourceId).isEmpty()) {
      throw SeracException.conflict(
          "Cannot publish snapshot %s to %s: it expired meanwhile. Nothing was changed; run its statement again.",
          sourceId, table);
    }
  }

  private static Optional<Snapshot> find(TableMetadata table, @Nullable String snapshotId) {
    return Optional.ofNullable(snapshotId)
        .flatMap(
            id ->
                table.snapshots().stream()
                    .filter(one -> id.equals(Long.toString(one.id())))
                    .findAny());
  }

  /** Refuses a commit with this summary if the branch already has the changes that it repeats. */
  public static void refuseRepeat(Table table, String branch, Map<String, String> summary) {
    String sourceId = summary.get(SOURCE_ID);
    String wapId = summary.get(PUBLISHED_WAP_ID);
    Snapshot head = Branches.head(table.metadata(), branch);
    if (head == null || (sourceId == null && wapId == null)) {
      return;
    }
    for (Snapshot ancestor : table.metadata().ancestors(head)) {
      Map<String, String> earlier = ancestor.summary();
      if ((wapId != null
              && (wapId.equals(earlier.get(WAP_ID)) || wapId.equals(earlier.get(PUBLISHED_WAP_ID))))
          || (sourceId != null
              && (sourceId.equals(Long.toString(ancestor.id()))
                  || sourceId.equals(earlier.get(SOURCE_ID))))) {
        throw SeracException.conflict(
            "The changes of %s were already published to %s, by %s.",
            wapId == null ? "snapshot " + sourceId : "wap.id " + wapId, table, ancestor);
      }
    }
  }
}

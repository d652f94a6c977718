package dev.serac.commit;

import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.TableMetadata;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes a write land once: it is skipped if the table has seen this version of the application, or
 * a higher one. Markers are table properties, so they outlive expiry, rollback and REPLACE TABLE.
 */
public record Marker(String application, long version) {
  private static final String PREFIX = "serac.txn.";
  private static final int DEFAULT_LIMIT = 1000;

  private record Stored(long version, long millis) {}

  public Marker {
    if (application.isBlank()) {
      throw SeracException.invalid("A transaction's application id is empty. Give it a name.");
    }
  }

  /** The highest version that an application has committed to a table. */
  public static Optional<Long> lastVersion(TableMetadata table, String application) {
    return stored(table, application).map(Stored::version);
  }

  public boolean isIn(TableMetadata table) {
    return lastVersion(table, application).filter(last -> last >= version).isPresent();
  }

  /** Records this marker, and forgets the applications that have been silent longest. */
  List<Change> record(TableMetadata table, long nowMillis) {
    int limit = table.settings().intAtLeast(1, "serac.txn-limit", DEFAULT_LIMIT);
    Set<String> others = table.settings().under(PREFIX).keySet();
    others.remove(application);
    Set<String> forgotten =
        others.size() < limit
            ? Set.of()
            : others.stream()
                .sorted(
                    Comparator.comparingLong(other -> stored(table, other).orElseThrow().millis()))
                .limit(others.size() - limit + 1L)
                .map(other -> PREFIX + other)
                .collect(Collectors.toSet());
    return Changes.properties(
        table, Map.of(PREFIX + application, version + "@" + nowMillis), forgotten);
  }

  private static Optional<Stored> stored(TableMetadata table, String application) {
    return table
        .settings()
        .parse(
            PREFIX + application,
            "a version, optionally followed by @ and a time in milliseconds",
            text -> {
              String[] parts = text.split("@", 2);
              return new Stored(
                  Long.parseLong(parts[0]), parts.length > 1 ? Long.parseLong(parts[1]) : 0);
            });
  }
}

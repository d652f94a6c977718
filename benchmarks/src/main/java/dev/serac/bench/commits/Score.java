package dev.serac.bench.commits;

import dev.serac.loopback.race.Entry;
import dev.serac.loopback.race.Race;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * How one engine did on one catalog.
 *
 * @param journal every commit to the timed table
 * @param files what the table held afterwards
 */
record Score(List<Entry> journal, Set<String> files, long startMillis, long endMillis) {
  static final String HEADER =
      """
      | Catalog | Engine | Commits a second | Failed | Acknowledged but lost | Commits by writer | Longest wait |
      |---|---|--:|--:|--:|--:|--:|""";

  /** Counts what was acknowledged in time, whether or not it was lost later. */
  double commitsPerSecond() {
    return inTime().size() * 1000.0 / (endMillis - startMillis);
  }

  private List<Entry> inTime() {
    return journal.stream()
        .filter(entry -> entry.isAcknowledged() && entry.endMillis() <= endMillis)
        .toList();
  }

  long lost() {
    return journal.stream()
        .filter(entry -> entry.isAcknowledged() && !files.contains(CommitRate.fileOf(entry.id())))
        .count();
  }

  String row(String catalog, String engine) {
    LongSummaryStatistics byWriter =
        IntStream.range(0, Race.SEATS)
            .mapToLong(seat -> inTime().stream().filter(entry -> entry.seat() == seat).count())
            .summaryStatistics();
    return String.format(
        Locale.ROOT,
        "| %s | %s | %.1f | %d | %d | %d to %d | %.1f s |",
        catalog,
        engine,
        commitsPerSecond(),
        journal.stream().filter(entry -> !entry.isAcknowledged()).count(),
        lost(),
        byWriter.getMin(),
        byWriter.getMax(),
        journal.stream().mapToLong(Entry::millis).max().orElse(0) / 1000.0);
  }
}

package dev.serac.servers.soak;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Table;
import dev.serac.filter.Truth;
import dev.serac.loopback.race.Entry;
import dev.serac.loopback.race.Entry.Ending;
import dev.serac.loopback.race.Race;
import dev.serac.loopback.race.Venue;
import dev.serac.maintain.check.TableCheck;
import dev.serac.rows.TableRows;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Eight JVMs commit to one table with default settings, while some are killed and the network loses
 * requests and replies. {@code -Dserac.soak.seconds=N} sets the time on each catalog.
 */
@Tag("external")
class SoakTest {
  private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("serac.soak.seconds", 10));
  private static final String TABLE = "ledger";
  private static final int MAX_OVERTAKEN = 1000;

  private record Row(int kind, long id, long number) {
    static Row of(List<Object> values) {
      return new Row((Integer) values.get(0), (Long) values.get(1), (Long) values.get(2));
    }
  }

  @ParameterizedTest
  @EnumSource
  void nothingIsLostOrDoubledAndNoWriterStarves(Venue.Kind kind) throws Exception {
    Venue venue = Venue.start(kind);
    Table table = new Ledger(venue.direct()).create(TABLE);
    List<Entry> journal;
    Faults faults;
    try (Race race = new Race(Ledger.class, venue.relayed(), TABLE)) {
      race.awaitEach(entries -> !entries.isEmpty());
      long allRunning = System.currentTimeMillis();
      faults = new Faults(race, venue);
      faults.inflictFor(LENGTH);
      race.awaitEach(entries -> hasHadTurnSince(allRunning, entries));
      journal = race.finish();
    }

    table = table.refresh();
    List<Row> rows = TableRows.read(table, Truth.TRUE).stream().map(Row::of).toList();
    List<Long> landed =
        rows.stream().filter(row -> row.kind == Ledger.COMMIT).map(Row::id).toList();
    report(kind, faults, journal, new HashSet<>(landed));

    assertThat(faults.areEnough()).as("writers were killed and messages lost").isTrue();
    assertThat(ids(journal, entry -> entry.ending() == Ending.UNFINISHED))
        .as("commits cut short by a kill")
        .isNotEmpty();
    checkEndings(journal, landed);
    checkCounter(rows);
    checkFairness(journal);
    assertThat(table.metadata().snapshots()).hasSize(1 + landed.size());
    assertThat(TableCheck.of(table).damage(true)).isEmpty();
    assertThat(readWithApache(venue)).hasSameSizeAs(rows).containsAll(rows);
  }

  /**
   * The race goes on while one of its first writers starves, so that a short run shows that too.
   */
  private static boolean hasHadTurnSince(long millis, List<Entry> entries) {
    return entries.stream().allMatch(entry -> entry.startMillis() > millis)
        || entries.stream().anyMatch(entry -> entry.isAcknowledged() && entry.endMillis() > millis);
  }

  private static void checkEndings(List<Entry> journal, List<Long> landed) {
    Set<Ending> mayLand = Set.of(Ending.ACKNOWLEDGED, Ending.UNKNOWN, Ending.UNFINISHED);
    assertThat(landed)
        .doesNotHaveDuplicates()
        .containsAll(ids(journal, Entry::isAcknowledged))
        .isSubsetOf(ids(journal, entry -> mayLand.contains(entry.ending())));
  }

  private static void checkCounter(List<Row> rows) {
    List<Long> taken =
        rows.stream()
            .filter(row -> row.kind == Ledger.COMMIT && Ledger.increments(row.id))
            .map(Row::number)
            .sorted()
            .toList();
    assertThat(taken)
        .isNotEmpty()
        .isEqualTo(LongStream.rangeClosed(1, taken.size()).boxed().toList());
    assertThat(rows)
        .filteredOn(row -> row.kind == Ledger.COUNTER)
        .containsExactly(new Row(Ledger.COUNTER, 0, taken.size()));
  }

  private static void checkFairness(List<Entry> journal) {
    assertThat(journal)
        .as("appends that gave up")
        .noneMatch(entry -> entry.ending() == Ending.BEATEN && !Ledger.increments(entry.id()));
    assertThat(mostOvertaken(journal)).isLessThan(MAX_OVERTAKEN);
  }

  /**
   * The most commits that others made while one commit waited, which no machine's speed affects.
   */
  private static long mostOvertaken(List<Entry> journal) {
    List<Entry> acknowledged = journal.stream().filter(Entry::isAcknowledged).toList();
    return journal.stream()
        .filter(entry -> entry.ending() != Ending.UNKNOWN)
        .mapToLong(
            entry ->
                acknowledged.stream()
                    .filter(
                        other ->
                            other.startMillis() > entry.startMillis()
                                && other.endMillis() < entry.endMillis())
                    .count())
        .max()
        .orElseThrow();
  }

  private static List<Long> ids(List<Entry> journal, Predicate<Entry> which) {
    return journal.stream().filter(which).map(Entry::id).toList();
  }

  private static List<Long> acknowledgedBySeat(List<Entry> journal) {
    return IntStream.range(0, Race.SEATS)
        .mapToObj(
            seat ->
                journal.stream()
                    .filter(entry -> entry.seat() == seat && entry.isAcknowledged())
                    .count())
        .toList();
  }

  private static List<Row> readWithApache(Venue venue) throws IOException {
    TableIdentifier name = TableIdentifier.of(Venue.NAMESPACE, TABLE);
    List<Row> rows = new ArrayList<>();
    try (CloseableIterable<Record> records =
        IcebergGenerics.read(Venue.apacheCatalog(venue.direct()).loadTable(name)).build()) {
      records.forEach(
          record -> rows.add(Row.of(List.of(record.get(0), record.get(1), record.get(2)))));
    }
    return rows;
  }

  private static void report(
      Venue.Kind kind, Faults faults, List<Entry> journal, Set<Long> landed) {
    Map<String, Long> endings =
        journal.stream()
            .collect(
                groupingBy(
                    entry -> entry.ending() + (landed.contains(entry.id()) ? " landed" : " absent"),
                    TreeMap::new,
                    counting()));
    System.out.printf(
        "%s: %d kills, %d lost messages, %s, commits by writer %s, longest wait %d ms and %d commits%n",
        kind,
        faults.kills(),
        faults.losses(),
        endings,
        acknowledgedBySeat(journal),
        journal.stream().mapToLong(Entry::millis).max().orElseThrow(),
        mostOvertaken(journal));
  }
}

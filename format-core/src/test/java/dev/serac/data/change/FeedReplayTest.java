package dev.serac.data.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Table;
import dev.serac.data.read.SharedTable;
import dev.serac.data.read.TableRead;
import dev.serac.filter.Truth;
import dev.serac.format.ReadCounters;
import dev.serac.metadata.Snapshot;
import dev.serac.scan.TaskPlanner;
import dev.serac.scan.change.ChangePlanner;
import dev.serac.scan.change.ChangePolicy;
import dev.serac.scan.change.CommitRange;
import dev.serac.scan.change.FileChange;
import dev.serac.scan.change.StreamOffset;
import dev.serac.scan.change.StreamPlanner;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.Workers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** For random histories, the feed between any two snapshots turns the first into the second. */
class FeedReplayTest {
  private static final int COMMITS = 12;

  private record Changed(int ordinal, FileChange.Kind kind, List<Object> row) {}

  @ParameterizedTest
  @CsvSource({"2, 1", "2, 3", "3, 4"})
  void replayingTheFeedGivesTheLaterSnapshot(int version, long seed, @TempDir Path folder) {
    RandomCommits commits = new RandomCommits(folder, version, seed);
    List<List<List<Object>>> states = new ArrayList<>();
    List<List<Object>> followed = new ArrayList<>();
    StreamOffset offset = StreamOffset.START;
    for (int i = 0; i < COMMITS; i++) {
      commits.commitSomething();
      states.add(commits.table().readByApache());
      if (i % 4 == 3) {
        offset = follow(commits.table().load(), offset, seed, followed);
        assertThat(followed).containsExactlyInAnyOrderElementsOf(states.get(i));
      }
    }
    Table table = commits.table().load();
    List<Snapshot> history = table.metadata().snapshots();
    assertThat(history).hasSize(COMMITS);
    for (int from = 0; from < COMMITS; from++) {
      for (int to = from; to < COMMITS; to++) {
        CommitRange range =
            new CommitRange(history.get(from).id(), null, history.get(to).id(), null);
        List<FileChange> planned = planner(table).plan(range, history.get(COMMITS - 1));
        for (boolean net : List.of(false, true)) {
          List<Changed> feed = read(table, planned, net);
          List<List<Object>> rows = new ArrayList<>(states.get(from));
          replay(feed, rows);
          assertThat(rows).containsExactlyInAnyOrderElementsOf(states.get(to));
          // These version 3 commits give their copies new row ids, which makes them new rows.
          if (net || (version == 2 && to == from + 1)) {
            assertThat(feed).hasSize(distance(states.get(from), states.get(to)));
          }
        }
      }
    }
  }

  /** Catches a stream up in small batches, each from an offset that has been through JSON. */
  private static StreamOffset follow(
      Table table, StreamOffset start, long maxFiles, List<List<Object>> rows) {
    StreamPlanner stream = new StreamPlanner(planner(table), CommitRange.ALL);
    Snapshot head = table.metadata().currentSnapshot().orElseThrow();
    StreamOffset from = start;
    while (true) {
      StreamOffset to = stream.advance(from, head, maxFiles, 12);
      if (to.equals(from)) {
        return to;
      }
      replay(read(table, stream.plan(from, to), false), rows);
      from = StreamOffset.parse(to.toJson().getBytes(StandardCharsets.UTF_8));
    }
  }

  private static ChangePlanner planner(Table table) {
    return new ChangePlanner(
        table.metadata(), table.storage(), Truth.TRUE, new ChangePolicy(true, false, false));
  }

  private static List<Changed> read(Table table, List<FileChange> planned, boolean net) {
    StructType type = table.metadata().schema().struct();
    TableRead read =
        TableRead.of(table.metadata(), table.storage(), type, Truth.TRUE).withBatchSize(4);
    TaskPlanner tasks =
        new TaskPlanner(
            new Settings(Map.of(TaskPlanner.TARGET_SIZE, "1500", TaskPlanner.OPEN_FILE_COST, "0")),
            2);
    List<Changed> feed = new ArrayList<>();
    for (List<ChangeSplit> task :
        new Carryovers(read, net, 3)
            .remove(ChangeSplit.tasks(planned, tasks), bytes -> Workers.LOCAL)) {
      for (ChangeSplit part : task) {
        SharedTable.drain(new ChangeRead(read).open(part, new ReadCounters()), type)
            .forEach(
                row -> feed.add(new Changed(part.change().ordinal(), part.change().kind(), row)));
      }
    }
    return feed;
  }

  private static void replay(List<Changed> feed, List<List<Object>> rows) {
    feed.stream()
        .sorted(
            Comparator.comparingInt(Changed::ordinal)
                .thenComparing(Changed::kind, Comparator.reverseOrder()))
        .forEach(
            change -> {
              if (change.kind() == FileChange.Kind.INSERT) {
                rows.add(change.row());
              } else {
                assertThat(rows.remove(change.row())).as("%s is there", change).isTrue();
              }
            });
  }

  /** The fewest deletes and inserts that turn some rows into others. */
  private static int distance(List<List<Object>> before, List<List<Object>> after) {
    List<List<Object>> inserted = new ArrayList<>(after);
    long kept = before.stream().filter(inserted::remove).count();
    return before.size() - (int) kept + inserted.size();
  }
}

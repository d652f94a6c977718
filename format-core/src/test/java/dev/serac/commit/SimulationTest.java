package dev.serac.commit;

import static dev.serac.commit.Fixtures.P;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.deletes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Change;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Random writers on one table, overtaking one another at storage calls that fail, lose their reply,
 * land late or end their caller. Each snapshot must hold the rows of its parent with its one
 * statement applied, as if the writers had run one by one.
 */
class SimulationTest {
  private static final int SCHEDULES = Integer.getInteger("serac.simulation.schedules", 60);
  private static final int FIRST_SEED = Integer.getInteger("serac.simulation.seed", 0);

  private enum Ending {
    ACKNOWLEDGED,
    REJECTED,
    UNKNOWN
  }

  private record Row(int p, String id) {}

  /** What a statement means, whatever rows it meets. */
  private interface Meaning extends Consumer<Set<Row>> {}

  private record Statement(Operation.Builder operation, Meaning meaning) {}

  @Test
  void noScheduleLosesOrDoublesACommit() {
    Set<Ending> seen = new HashSet<>();
    for (int seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
      try {
        seen.addAll(new Schedule(seed).run());
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("Replay with -Dserac.simulation.seed=" + seed, e);
      }
    }
    assertThat(seen).hasSize(Ending.values().length);
  }

  private static final class Schedule extends InMemory {
    private final Random random;
    private final int version;
    private final Table table;
    private final Committer committer;
    private final Thread driver = Thread.currentThread();
    private final List<Runnable> actors =
        List.of(this::write, this::write, this::write, this::write, this::expire, this::deliver);

    /** The rows that each data file holds, and that each delete file removes. */
    private final Map<String, Set<Row>> contents = new HashMap<>();

    private final Map<String, Meaning> meanings = new HashMap<>();
    private final Map<String, Ending> endings = new HashMap<>();
    private final Map<Long, Set<Row>> expected = new HashMap<>();
    private final List<String> landed = new ArrayList<>();
    private final List<Supplier<Object>> inFlight = new ArrayList<>();
    private volatile boolean crashed;
    private boolean observing;
    private int depth;
    private long ticks;
    private int names;

    Schedule(int seed) {
      random = new Random(seed * 0x9E3779B97F4A7C15L);
      version = 1 + random.nextInt(3);
      table =
          create(
              Fixtures.definition(version)
                  .withProperties(Map.of("commit.manifest.min-count-to-merge", "4")));
      committer =
          new Committer(() -> Instant.ofEpochMilli(++ticks), new Random(seed), millis -> {});
    }

    Set<Ending> run() {
      storage.hook(this::disturb);
      for (int i = 0; i < 12; i++) {
        act();
      }
      storage.hook(MemoryStorage.NO_HOOK);
      inFlight.forEach(Supplier::get);
      Manifests.clearCache();
      observe();
      Table last = table.refresh();
      last.metadata()
          .snapshots()
          .forEach(
              snapshot ->
                  assertThat(rowsOf(last, snapshot))
                      .containsExactlyInAnyOrderElementsOf(expected.get(snapshot.id())));
      assertThat(landed).doesNotHaveDuplicates();
      endings.forEach(
          (name, ending) -> {
            if (ending != Ending.UNKNOWN) {
              assertThat(landed.contains(name))
                  .as("%s statement %s landed", ending, name)
                  .isEqualTo(ending == Ending.ACKNOWLEDGED);
            }
          });
      return Set.copyOf(endings.values());
    }

    private void act() {
      depth++;
      try {
        actors.get(random.nextInt(actors.size())).run();
      } catch (SeracException e) {
        assertThat(e.kind())
            .as("%s", e)
            .isIn(
                SeracException.Kind.IO,
                SeracException.Kind.CONFLICT,
                SeracException.Kind.COMMIT_UNKNOWN);
      } finally {
        depth--;
        crashed = false;
      }
    }

    /** Draws only for calls whose order is fixed, so that a seed replays. */
    private Object disturb(String verb, String path, Supplier<Object> call) {
      if (Thread.currentThread() != driver
          || observing
          || path.endsWith(".avro")
          || verb.equals("stat")) {
        return crashed && verb.equals("delete") ? fail() : call.get();
      }
      if (crashed) {
        return fail();
      }
      boolean swap = verb.equals("publish");
      if (depth < 3 && random.nextInt(swap ? 2 : 12) == 0) {
        act();
      }
      int fault = random.nextInt(swap ? 16 : 120);
      if (fault == 0 || fault == 1) {
        if (fault == 1 && !verb.equals("read")) {
          inFlight.add(call);
        }
        return fail();
      }
      Object result = call.get();
      crashed = fault == 2;
      if (swap && fault == 4) {
        act();
        return call.get();
      }
      return fault == 2 || fault == 3 ? fail() : result;
    }

    private static Object fail() {
      throw SeracException.io("reach", "the store", new IOException("injected"));
    }

    private void deliver() {
      if (!inFlight.isEmpty()) {
        Objects.requireNonNull(inFlight.remove(random.nextInt(inFlight.size())).get());
      }
    }

    /** As with any sane retention, only snapshots whose writers have finished expire. */
    private void expire() {
      if (depth == 1) {
        observe();
        Set<Long> old = new TreeSet<>(expected.keySet());
        old.removeIf(id -> random.nextBoolean());
        committer.alter(
            table,
            now -> {
              now.currentSnapshot().ifPresent(head -> old.remove(head.id()));
              return List.of(new Change.RemoveSnapshots(Set.copyOf(old)));
            });
      }
    }

    private void write() {
      String name = "s" + names++;
      Table seen = table.refresh();
      Statement statement = plan(seen, random.nextInt(2));
      meanings.put(name, statement.meaning());
      try {
        committer.commit(seen, statement.operation().summary(Map.of("statement", name)).build());
        endings.put(name, Ending.ACKNOWLEDGED);
      } catch (SeracException e) {
        endings.put(
            name,
            e.kind() == SeracException.Kind.COMMIT_UNKNOWN ? Ending.UNKNOWN : Ending.REJECTED);
        throw e;
      }
    }

    private Statement plan(Table seen, int p) {
      Snapshot head = seen.metadata().currentSnapshot().orElse(null);
      List<ScanFile> files =
          Scan.of(seen.metadata(), storage, head).filter(P.equal(p)).plan().files();
      List<Row> rows = files.stream().flatMap(file -> live(file).stream()).toList();
      Read read = Read.of(head, P.equal(p), Read.Isolation.SERIALIZABLE);
      Set<Row> fresh = Set.of(new Row(p, "r" + names++), new Row(p, "r" + names++));
      int kind = rows.isEmpty() ? 0 : random.nextInt(version == 1 ? 6 : 8);
      return switch (kind) {
        case 0, 1 ->
            new Statement(Operation.append(List.of(file(p, fresh))), all -> all.addAll(fresh));
        case 2 ->
            new Statement(
                Operation.replacePartitions(List.of(file(p, fresh))),
                all -> {
                  all.removeIf(row -> row.p() == p);
                  all.addAll(fresh);
                });
        case 3 ->
            new Statement(
                Operation.rewrite(
                    Objects.requireNonNull(head),
                    files.stream().map(ScanFile::file).toList(),
                    List.of(file(p, Set.copyOf(rows)))),
                all -> {});
        case 4 ->
            new Statement(
                Operation.replacePartitions(List.of(file(p, Set.copyOf(rows)))).read(read),
                all -> {});
        default -> deleteSome(files, Operation.changeRows(read), p, kind == 5);
      };
    }

    /**
     * Deletes the rows of a partition whose ids hash to one value, by copying or by marking them.
     */
    private Statement deleteSome(
        List<ScanFile> files, Operation.Builder operation, int p, boolean copy) {
      int doomed = random.nextInt(3);
      Meaning meaning =
          all ->
              all.removeIf(row -> row.p() == p && Math.floorMod(row.id().hashCode(), 3) == doomed);
      for (ScanFile file : files) {
        Set<Row> survivors = live(file);
        meaning.accept(survivors);
        if (survivors.equals(live(file))) {
          continue;
        }
        if (copy) {
          operation.remove(List.of(file.file())).add(List.of(file(p, survivors)));
        } else {
          ContentFile marks = deletes(version, "d" + names++, file.file());
          Set<Row> dead = new HashSet<>(contents.get(file.file().path()));
          dead.removeAll(survivors);
          contents.put(marks.path(), dead);
          operation.add(List.of(marks));
          file.deletes().stream()
              .filter(old -> version == 3)
              .forEach(old -> operation.remove(List.of(old.file())));
        }
      }
      return new Statement(operation, meaning);
    }

    private ContentFile file(int p, Set<Row> rows) {
      ContentFile file = data("f" + names++, p);
      contents.put(file.path(), rows);
      return file;
    }

    private Set<Row> live(ScanFile file) {
      Set<Row> rows = new HashSet<>(contents.get(file.file().path()));
      file.deletes().forEach(delete -> rows.removeAll(contents.get(delete.file().path())));
      return rows;
    }

    private List<Row> rowsOf(Table last, Snapshot snapshot) {
      return Scan.of(last.metadata(), storage, snapshot).plan().files().stream()
          .flatMap(file -> live(file).stream())
          .collect(Collectors.toList());
    }

    /** Runs the model over the snapshots that are new. */
    private void observe() {
      observing = true;
      TableMetadata latest = table.refresh().metadata();
      observing = false;
      for (Snapshot snapshot : latest.snapshots()) {
        if (!expected.containsKey(snapshot.id())) {
          String name = snapshot.summary().get("statement");
          Set<Row> rows = new HashSet<>(expected.getOrDefault(snapshot.parentId(), Set.of()));
          meanings.get(name).accept(rows);
          expected.put(snapshot.id(), rows);
          landed.add(name);
        }
      }
      if (!landed.isEmpty()) {
        assertThat(latest.currentSnapshot().orElseThrow().summary())
            .containsEntry("statement", landed.get(landed.size() - 1));
      }
    }
  }
}

package dev.serac.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Table;
import dev.serac.commit.MemoryStorage;
import dev.serac.error.SeracException;
import dev.serac.maintain.check.TableCheck;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.TableMetadata;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One schedule: actors that run random statements on one table, all decided by a seed. */
final class World {
  private static final int SWAP_FAULT_ODDS = 5;

  final Dice dice;
  final Setup setup;
  final Scheduler scheduler;
  final Service service;
  final Model model;

  private final Tally tally;
  private final List<Statement> statements = new ArrayList<>();
  private final List<List<Object>> trace = new ArrayList<>();
  private boolean stormy;
  private long rowIds;

  /** The first broken rule. It is kept here since the commit catches whatever a call throws. */
  private @Nullable Throwable violation;

  World(long seed, Tally tally) {
    this.tally = tally;
    dice = new Dice(new SplittableRandom(seed));
    setup = Setup.draw(dice);
    scheduler = new Scheduler(dice.random());
    service = new Service(setup.catalog());
    model = new Model(setup, service.disk);
  }

  /** Plays the schedule, and returns the first rule that it broke. */
  Optional<Throwable> run() {
    Manifests.clearCache();
    trace(setup);
    play(() -> act(setup.prologue(), true));
    stormy = true;
    for (int actor = 3 + dice.below(2); actor > 0; actor--) {
      List<Action> actions =
          Stream.generate(() -> dice.pick(setup.actions())).limit(2 + dice.below(3)).toList();
      scheduler.spawn(() -> guard(() -> act(actions, false)));
    }
    scheduler.run();
    stormy = false;
    play(this::conclude);
    return Optional.ofNullable(violation);
  }

  private void play(Runnable alone) {
    scheduler.spawn(() -> guard(alone));
    scheduler.run();
  }

  private void guard(Runnable work) {
    try {
      if (violation == null) {
        work.run();
      }
    } catch (RuntimeException | Error e) {
      trace("VIOLATION", e);
      violation = Objects.requireNonNullElse(violation, e);
    }
  }

  private void act(List<Action> actions, boolean creates) {
    Client client = new Client(this);
    if (creates) {
      Statement creation = new Statement(-1, Action.ALTER_SCHEMA, 0);
      creation.intent = new Intent.Edit(null, table -> true);
      client.begin(creation);
      client.catalog().create(Setup.TABLE, setup.definition(dice));
    }
    for (Action action : actions) {
      client = client.hasCrashed() ? new Client(this) : client;
      Statement statement = new Statement(statements.size(), action, model.version());
      statements.add(statement);
      client.begin(statement);
      Statement.Ending ending = attempt(statement, client.catalog());
      statement.ending = client.hasCrashed() ? Statement.Ending.CRASHED : ending;
      trace(statement, statement.ending);
    }
  }

  private Statement.Ending attempt(Statement statement, Catalog catalog) {
    try {
      Table table = catalog.load(Setup.TABLE);
      assertThat(model.versionsSince(statement).stream().map(TableMetadata::metadataFile).toList())
          .as("the versions that %s may load", statement)
          .contains(table.metadata().metadataFile());
      statement.action.run(new Session(this, statement, table));
      return Statement.Ending.ACKNOWLEDGED;
    } catch (SeracException e) {
      trace(statement, e.getMessage());
      if (!isExcused(statement, e)) {
        throw new AssertionError(statement + " failed for no good reason", e);
      }
      return switch (e.kind()) {
        case COMMIT_UNKNOWN -> Statement.Ending.UNKNOWN;
        case IO, NOT_FOUND -> Statement.Ending.FAILED;
        default -> Statement.Ending.REJECTED;
      };
    }
  }

  private boolean isExcused(Statement statement, SeracException failure) {
    List<TableMetadata> seen = model.versionsSince(statement);
    return switch (failure.kind()) {
      case IO -> statement.metFault;
      case COMMIT_UNKNOWN -> statement.metFault || (setup.prunes() && seen.size() > 1);
      case CONFLICT -> seen.size() > 1 || statement.action.mayBeRefused();
      case INVALID_INPUT ->
          statement.action.mayBeRefused()
              || (statement.intent instanceof Intent.Rewrite rewrite
                  && seen.stream().anyMatch(version -> version.head(rewrite.branch()).isEmpty()));
      case NOT_FOUND ->
          statement.action != Action.APPEND
              && seen.stream()
                  .anyMatch(old -> !model.current().snapshots().containsAll(old.snapshots()));
      default -> false;
    };
  }

  /** After the storm the table must still take a commit, and its upkeep must leave no litter. */
  private void conclude() {
    for (Statement statement : statements.subList(setup.prologue().size(), statements.size())) {
      model.judge(statement);
      tally.count(setup.catalog(), statement);
    }
    if (dice.oneIn(8)) {
      act(List.of(Action.APPEND, Action.REMOVE_ORPHANS), false);
      assertThat(statements.subList(statements.size() - 2, statements.size()))
          .allMatch(last -> last.ending == Statement.Ending.ACKNOWLEDGED);
      assertThat(service.disk.paths())
          .allMatch(path -> model.needs(path) || path.endsWith(".json") || path.endsWith(".text"));
      assertThat(
              TableCheck.of(service.connect(MemoryStorage.NO_HOOK).load(Setup.TABLE)).damage(true))
          .isEmpty();
    }
  }

  @Nullable Fault drawFault(String verb) {
    boolean swap = Client.SWAPS.contains(verb);
    if (!stormy || !dice.oneIn(swap ? SWAP_FAULT_ODDS : setup.faultOdds())) {
      return null;
    }
    Fault fault = dice.pick(List.of(Fault.values()));
    // Only a table's log of versions can tell a false refusal from a true one.
    if (fault == Fault.RESENT && (!swap || setup.shortLog())) {
      return null;
    }
    tally.count(verb, fault);
    return fault;
  }

  /** Lets a call take effect, under the model's eyes. */
  Object perform(Statement caller, String verb, String path, Supplier<Object> call) {
    Object result = call.get();
    if (Client.SWAPS.contains(verb)) {
      guard(() -> model.observe(caller, service.currentFile()));
      trace(caller, "leaves the table at version", model.version());
    } else if (verb.equals("delete") && result.equals(true)) {
      guard(
          () ->
              assertThat(model.needs(path)).as("%s deleted the needed %s", caller, path).isFalse());
    }
    return result;
  }

  void deliverLater(Statement caller, String verb, String path, Supplier<Object> call) {
    caller.callsInFlight++;
    scheduler.later(
        dice.delay(),
        () -> {
          trace(caller, "late", verb, path);
          guard(call::get);
          caller.callsInFlight--;
        });
  }

  /** The latest cut-off that is safe for orphans: when the oldest unfinished statement began. */
  long oldestStartMillis() {
    return statements.stream()
        .filter(Statement::mayStillAct)
        .mapToLong(statement -> statement.startMillis)
        .min()
        .orElseThrow();
  }

  Row newRow(long p) {
    return new Row(rowIds++, p, dice.below(2), 0);
  }

  void trace(Object... event) {
    trace.add(Arrays.asList(event));
  }

  /** Every call, fault and outcome so far, one to a line. */
  String trace() {
    return trace.stream()
        .map(event -> event.stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .collect(Collectors.joining("\n"));
  }
}

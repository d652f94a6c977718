package dev.serac.simulation;

import dev.serac.catalog.Catalog;
import dev.serac.commit.MemoryStorage;
import dev.serac.error.SeracException;
import java.io.IOException;
import java.util.Set;
import java.util.function.Supplier;

/** One process's way to the table. Any call may give others a turn first, and may go wrong. */
final class Client implements MemoryStorage.Hook {

  static final Set<String> SWAPS = Set.of("publish", "swap");

  private final World world;
  private final Catalog catalog;
  private Statement statement;
  private boolean crashed;

  Client(World world) {
    this.world = world;
    this.catalog = world.service.connect(this);
  }

  /** Makes the calls from now on those of a statement. */
  void begin(Statement next) {
    statement = next;
  }

  Catalog catalog() {
    return catalog;
  }

  boolean hasCrashed() {
    return crashed;
  }

  @Override
  public Object around(String verb, String path, Supplier<Object> call) {
    if (crashed) {
      throw failure(verb, path);
    }
    dawdle(verb, path);
    Fault fault = world.drawFault(verb);
    Statement caller = statement;
    world.trace(caller, verb, path, fault == null ? "" : fault);
    Supplier<Object> watched = () -> world.perform(caller, verb, path, call);
    if (fault == null) {
      return watched.get();
    }
    caller.metFault = true;
    crashed = fault == Fault.CRASHES_BEFORE || fault == Fault.CRASHES_AFTER;
    switch (fault) {
      case FAILS_BEFORE, CRASHES_BEFORE -> {}
      case FAILS_AFTER, CRASHES_AFTER -> watched.get();
      case LANDS_LATE -> world.deliverLater(caller, verb, path, watched);
      case RESENT -> {
        watched.get();
        world.scheduler.sleep(world.dice.delay());
        return false;
      }
    }
    throw failure(verb, path);
  }

  /** A delete file is read under a cache's lock, for which the next actor might wait for ever. */
  private void dawdle(String verb, String path) {
    world.scheduler.tick();
    boolean mayHoldLock = verb.equals("read") && path.contains("/data/");
    if (!mayHoldLock && world.dice.oneIn(SWAPS.contains(verb) ? 2 : world.setup.pauseOdds())) {
      world.scheduler.sleep(world.dice.delay());
    }
  }

  private static SeracException failure(String verb, String path) {
    return SeracException.io(verb, path, new IOException("injected"));
  }
}

package dev.serac.loopback.race;

import dev.serac.loopback.race.Entry.Ending;

/** What each writer JVM does. Its public constructor takes the catalog's settings as a map. */
public interface Contender {
  /** Makes one commit that {@code id} can be found in, or throws. */
  void commit(String table, long id);

  /** What a failure says about its commit. */
  Ending meaning(RuntimeException failure);
}

package dev.serac.simulation;

import dev.serac.catalog.RaceContract;
import dev.serac.catalog.Table;
import dev.serac.commit.Fixtures;
import dev.serac.commit.MemoryStorage;

/** The simulated REST server passes the same races as a real one. */
class SimulatedRestTest implements RaceContract {
  @Override
  public Table racedTable() {
    return new Service(Service.Kind.REST)
        .connect(MemoryStorage.NO_HOOK)
        .create(Setup.TABLE, Fixtures.definition(2));
  }
}

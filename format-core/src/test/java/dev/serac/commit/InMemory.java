package dev.serac.commit;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.metadata.TableDefinition;
import dev.serac.settings.Settings;
import java.util.UUID;

/** A file catalog on the heap, for tests of the commit itself. */
class InMemory {
  final MemoryStorage storage = new MemoryStorage();
  final Catalog catalog =
      new FileCatalog("memory", "/" + UUID.randomUUID(), storage, Settings.EMPTY);

  Table create(int formatVersion) {
    return create(Fixtures.definition(formatVersion));
  }

  Table create(TableDefinition definition) {
    return catalog.create(TableName.of("db", "t"), definition);
  }
}

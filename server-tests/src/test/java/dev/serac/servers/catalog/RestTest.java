package dev.serac.servers.catalog;

import static dev.serac.commit.Fixtures.definition;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.loopback.RestServer;
import dev.serac.loopback.RestServer.Call;
import dev.serac.servers.Servers;
import dev.serac.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a REST server of its own. */
abstract class RestTest {
  final RestServer server;
  final TableName name = TableName.of(Servers.newName(), "t");

  RestTest() {
    this(Map.of());
  }

  RestTest(Map<String, String> serverStorage) {
    server = new RestServer(serverStorage);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  Catalog open(String... keysAndValues) {
    Map<String, String> settings = new HashMap<>(Map.of("type", "rest", "uri", server.url()));
    for (int i = 0; i < keysAndValues.length; i += 2) {
      settings.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return Catalogs.open("rest", new Settings(settings), Servers.HADOOP);
  }

  Table createTable(Catalog catalog) {
    if (catalog.findNamespace(name.namespace()).isEmpty()) {
      catalog.createNamespace(name.namespace(), Map.of());
    }
    return catalog.create(name, definition(2));
  }

  Call lastCall() {
    return server.calls.get(server.calls.size() - 1);
  }
}

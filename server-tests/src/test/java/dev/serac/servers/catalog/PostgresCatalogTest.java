package dev.serac.servers.catalog;

import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;

import dev.serac.loopback.Postgres;
import dev.serac.loopback.Program;
import dev.serac.servers.Servers;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The JDBC catalog at schema version 1. */
@Tag("external")
class PostgresCatalogTest extends SharedCatalogContract {
  private static final Path WAREHOUSE = Program.scratch("warehouse");
  private static final String COMMIT = "UPDATE iceberg_tables";

  PostgresCatalogTest() {
    super(
        Map.of(
            "type",
            "jdbc",
            "uri",
            Servers.postgres().url(),
            "jdbc.user",
            Postgres.USER,
            "jdbc.password",
            Postgres.PASSWORD,
            "jdbc.schema-version",
            "V1",
            "warehouse",
            WAREHOUSE.toString()));
  }

  @Test
  void aReadOutlivesItsConnection() {
    checkReadOutlivesItsConnection(Servers.postgres().relay(), "SELECT");
  }

  @Test
  void aLostReplyIsResolvedByLooking() {
    checkLostReplyIsResolvedByLooking(Servers.postgres().relay(), COMMIT);
  }

  @Test
  void aLostRequestIsUnknownAndDeletesNothing() {
    checkLostRequestIsUnknownAndDeletesNothing(Servers.postgres().relay(), COMMIT);
  }

  @Test
  void aWrongPasswordIsNotQuoted() {
    String uri = Servers.postgres().url() + "&password=hunter2";
    assertFails(INVALID_INPUT, () -> openWith(Map.of("uri", uri)))
        .withMessageContaining("authentication failed")
        .withMessageNotContaining("hunter2");
  }
}

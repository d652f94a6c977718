package dev.serac.servers.catalog;

import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Catalog;
import dev.serac.loopback.Postgres;
import dev.serac.loopback.Program;
import dev.serac.servers.Servers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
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
  void aConnectionLostWhileOpeningIsNotTakenForAnOlderSchema() throws SQLException {
    Servers.postgres().relay().loseReplyTo("SELECT iceberg_type");
    try (Catalog opened = openWith(Map.of("jdbc.schema-version", "V0"))) {
      opened.create(name, definition(2));
    }

    assertThat(Servers.postgres().relay().hasLost()).isTrue();
    try (Connection database =
            DriverManager.getConnection(
                Servers.postgres().directUrl(), Postgres.USER, Postgres.PASSWORD);
        ResultSet untyped =
            database
                .createStatement()
                .executeQuery("SELECT * FROM iceberg_tables WHERE iceberg_type IS NULL")) {
      assertThat(untyped.next()).isFalse();
    }
  }

  @Test
  void aWrongPasswordIsNotQuoted() {
    String uri = Servers.postgres().url() + "&password=hunter2";
    assertFails(INVALID_INPUT, () -> openWith(Map.of("uri", uri)))
        .withMessageContaining("authentication failed")
        .withMessageNotContaining("hunter2");
  }
}

package dev.serac.servers.catalog;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.commit.Fixtures.files;
import static dev.serac.error.SeracException.Kind.ALREADY_EXISTS;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;
import static dev.serac.error.SeracException.Kind.NOT_FOUND;
import static dev.serac.error.SeracException.Kind.UNSUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.loopback.Program;
import dev.serac.servers.Servers;
import dev.serac.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** The JDBC catalog at schema version 0, and the step to version 1. */
class SqliteCatalogTest extends SharedCatalogContract {
  private static final Path FOLDER = Program.scratch("sqlite");

  SqliteCatalogTest() {
    super(settings("catalog.db"));
  }

  private static Map<String, String> settings(String database) {
    return Map.of(
        "catalog-impl", "org.apache.iceberg.jdbc.JdbcCatalog",
        "uri", "jdbc:sqlite:" + FOLDER.resolve(database),
        "jdbc.synchronous", "OFF",
        "jdbc.busy_timeout", "60000",
        "warehouse", FOLDER + "/warehouse/");
  }

  @Test
  void aViewThatApacheIcebergAddsLaterIsNoTable() {
    Catalog early = openWith(settings("upgraded.db"));
    Table table = early.create(name, definition(2));
    TableName view = new TableName(namespace, "v");
    Map<String, String> upgrading =
        new Settings(settings("upgraded.db")).with(Map.of("jdbc.schema-version", "V1")).values();
    ((ViewCatalog) CatalogUtil.buildIcebergCatalog(CATALOG, upgrading, Servers.HADOOP))
        .buildView(identifier(view))
        .withSchema(new Schema(Types.NestedField.optional(1, "one", Types.IntegerType.get())))
        .withDefaultNamespace(identifier(view).namespace())
        .withQuery("spark", "SELECT 1")
        .create();

    assertThat(files(append(table, data("a", 1)))).containsExactly("a");
    assertThat(early.tables(namespace)).containsExactly(name);
    assertThat(early.drop(view)).isFalse();
    assertFails(ALREADY_EXISTS, () -> early.create(view, definition(2)));
    early.drop(name);
    assertFails(INVALID_INPUT, () -> early.dropNamespace(namespace));
  }

  @Test
  void namesStayTextAndNest() {
    String top = namespace.get(0);
    catalog().createNamespace(List.of(top, "a_%' OR '1'='1"), Map.of());
    catalog().create(TableName.of(top, "ab", "c", "日 本"), definition(2));

    assertThat(catalog().namespaces(namespace))
        .containsExactlyInAnyOrder(List.of(top, "a_%' OR '1'='1"), List.of(top, "ab"));
    assertThat(catalog().findNamespace(List.of(top, "a_"))).isEmpty();
    assertThat(catalog().tables(List.of(top, "ab", "c")))
        .extracting(TableName::name)
        .containsExactly("日 本");
    assertFails(INVALID_INPUT, () -> catalog().createNamespace(List.of("x.y"), Map.of()));
  }

  @Test
  void aTableGoesInAFolderOfItsOwnUnderItsNamespacesLocation() {
    catalog().alterNamespace(namespace, Map.of("location", FOLDER + "/elsewhere/"), Set.of());
    assertThat(catalog().create(name, definition(2)).metadata().location())
        .matches(".*/elsewhere/t-\\p{XDigit}{32}");
  }

  @Test
  void strictModeNeedsTheNamespace() {
    assertFails(
        NOT_FOUND,
        () ->
            openWith(Map.of("jdbc.strict-mode", "true"))
                .create(TableName.of("none", "t"), definition(2)));
  }

  @Test
  void badSettingsAreNamedWithoutTheirSecrets() {
    assertFails(
            INVALID_INPUT,
            () -> openWith(Map.of("uri", "jdbc:none://u:hunter2@h/db?password=hunter2")))
        .withMessageContainingAll("catalog shared", "jdbc:none:", "driver")
        .withMessageNotContaining("hunter2");
    assertFails(INVALID_INPUT, () -> openWith(Map.of("type", "nessie")))
        .withMessageContainingAll("nessie", "rest");
    assertFails(INVALID_INPUT, () -> openWith(Map.of("type", "hive")))
        .withMessageContaining("catalog-impl");
    assertFails(UNSUPPORTED, () -> openWith(Map.of("lock-impl", "x.Y")))
        .withMessageContaining("lock-impl");
  }
}

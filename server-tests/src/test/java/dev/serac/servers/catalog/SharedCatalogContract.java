package dev.serac.servers.catalog;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.commit.Fixtures.files;
import static dev.serac.error.SeracException.Kind.COMMIT_UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.CatalogContract;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.loopback.Program;
import dev.serac.loopback.Relay;
import dev.serac.servers.Servers;
import dev.serac.settings.Settings;
import dev.serac.storage.FileInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** What a catalog must do when it has a server, which Apache Iceberg uses at the same time. */
abstract class SharedCatalogContract extends CatalogContract {
  static final String CATALOG = "shared";

  private static final Map<Map<String, String>, Catalog> OURS = new HashMap<>();
  private static final Map<Map<String, String>, org.apache.iceberg.catalog.Catalog> THEIRS =
      new HashMap<>();

  private final Map<String, String> settings;

  /** Both libraries get the same settings. */
  SharedCatalogContract(Map<String, String> settings) {
    this.settings = settings;
  }

  @Override
  protected Catalog catalog() {
    return OURS.computeIfAbsent(settings, key -> openWith(Map.of()));
  }

  Catalog openWith(Map<String, String> overrides) {
    return Catalogs.open(CATALOG, new Settings(settings).with(overrides), Servers.HADOOP);
  }

  org.apache.iceberg.catalog.Catalog apache() {
    return THEIRS.computeIfAbsent(
        settings, key -> CatalogUtil.buildIcebergCatalog(CATALOG, settings, Servers.HADOOP));
  }

  static TableIdentifier identifier(TableName table) {
    return TableIdentifier.of(Namespace.of(table.namespace().toArray(String[]::new)), table.name());
  }

  static void appendWithApache(org.apache.iceberg.Table table, String file) {
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .withPath(file)
                .withFormat("parquet")
                .withPartitionPath("p=1")
                .withRecordCount(10)
                .withFileSizeInBytes(100)
                .build())
        .commit();
  }

  @Test
  void eachLibraryUsesWhatTheOtherMade() {
    TableName theirs = new TableName(namespace, "theirs");
    Schema schema =
        new Schema(
            Types.NestedField.required(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "p", Types.IntegerType.get()));
    apache()
        .createTable(
            identifier(theirs), schema, PartitionSpec.builderFor(schema).identity("p").build());
    catalog().create(name, definition(2));
    catalog().alterNamespace(namespace, Map.of("team", "lake"), Set.of());

    for (TableName table : List.of(name, theirs)) {
      append(catalog().load(table), data("ours", 1));
      appendWithApache(apache().loadTable(identifier(table)), "theirs");
      assertThat(files(catalog().load(table))).containsExactly("ours", "theirs");
    }
    Namespace shared = identifier(name).namespace();
    assertThat(apache().listTables(shared))
        .containsExactlyInAnyOrder(identifier(name), identifier(theirs));
    assertThat(((SupportsNamespaces) apache()).loadNamespaceMetadata(shared))
        .containsAllEntriesOf(catalog().findNamespace(namespace).orElseThrow());
  }

  @Test
  void noAppendIsLostWhenBothLibrariesRace() throws Exception {
    Map<String, String> patient =
        Map.of(
            "commit.retry.num-retries",
            "100",
            "commit.retry.min-wait-ms",
            "5",
            "commit.retry.max-wait-ms",
            "100");
    Table table = catalog().create(name, definition(2).withProperties(patient));
    org.apache.iceberg.catalog.Catalog apache = apache();
    List<String> appended = new ArrayList<>();
    List<Callable<Boolean>> writers = new ArrayList<>();
    for (String writer : List.of("serac-a", "serac-b", "apache-a", "apache-b")) {
      List<String> own = List.of(writer + 1, writer + 2, writer + 3);
      appended.addAll(own);
      writers.add(
          () -> {
            for (String file : own) {
              if (writer.startsWith("serac")) {
                Committer.commit(table, Operation.append(List.of(data(file, 1))).build());
              } else {
                appendWithApache(apache.loadTable(identifier(name)), file);
              }
            }
            return true;
          });
    }
    for (Future<Boolean> writer : Program.THREADS.invokeAll(writers)) {
      writer.get();
    }

    assertThat(files(table)).containsExactlyInAnyOrderElementsOf(appended);
    assertThat(apache.loadTable(identifier(name)).currentSnapshot().summary())
        .containsEntry("total-data-files", "12");
  }

  @Test
  void aNameBelowATableIsNoTable() {
    catalog().create(name, definition(2));
    assertThat(catalog().find(TableName.of(namespace.get(0), name.name(), "snapshots"))).isEmpty();
    assertThat(catalog().find(TableName.of("t"))).isEmpty();
  }

  void checkReadOutlivesItsConnection(Relay relay, String readRequest) {
    catalog().create(name, definition(2));
    relay.loseReplyTo(readRequest);

    assertThat(catalog().find(name)).isPresent();
    assertThat(relay.hasLost()).isTrue();
  }

  void checkLostReplyIsResolvedByLooking(Relay relay, String commitRequest) {
    Table table = catalog().create(name, definition(2));
    relay.loseReplyTo(commitRequest);
    Table after = append(table, data("a", 1));

    assertThat(relay.hasLost()).isTrue();
    assertThat(after.metadata().snapshots()).hasSize(1);
    assertThat(files(append(after, data("b", 1)))).containsExactly("a", "b");
  }

  void checkLostRequestIsUnknownAndDeletesNothing(Relay relay, String commitRequest) {
    Table table = catalog().create(name, definition(2));
    relay.loseRequest(commitRequest);
    assertFails(COMMIT_UNKNOWN, () -> append(table, data("a", 1)));

    assertThat(files(table)).as("the commit was not sent again").isEmpty();
    assertThat(table.storage().list(table.metadata().location() + "/metadata"))
        .extracting(FileInfo::name)
        .filteredOn(file -> file.endsWith(".avro"))
        .hasSize(2);
  }
}

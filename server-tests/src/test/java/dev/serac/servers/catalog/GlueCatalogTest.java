package dev.serac.servers.catalog;

import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.error.SeracException.Kind.ALREADY_EXISTS;
import static dev.serac.error.SeracException.Kind.COMMIT_UNKNOWN;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.commit.Committer;
import dev.serac.loopback.Program;
import dev.serac.loopback.Seaweed;
import dev.serac.metadata.Changes;
import dev.serac.servers.Servers;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;

@Tag("external")
class GlueCatalogTest extends SharedCatalogContract {
  private static final Path WAREHOUSE = Program.scratch("warehouse");
  private static final String COMMIT = "AWSGlue.UpdateTable";

  private final GlueClient glue =
      GlueClient.builder()
          .endpointOverride(URI.create(Servers.moto().url()))
          .region(Region.of(Seaweed.REGION))
          .credentialsProvider(
              StaticCredentialsProvider.create(AwsBasicCredentials.create("any", "any")))
          .build();

  GlueCatalogTest() {
    super(
        Map.of(
            "catalog-impl",
            "org.apache.iceberg.aws.glue.GlueCatalog",
            "glue.endpoint",
            Servers.moto().url(),
            "client.region",
            Seaweed.REGION,
            "io-impl",
            "org.apache.iceberg.hadoop.HadoopFileIO",
            "warehouse",
            WAREHOUSE.toString()));
  }

  @Test
  void aReadOutlivesItsConnection() {
    checkReadOutlivesItsConnection(Servers.moto(), "AWSGlue.GetTable");
  }

  @Test
  void aLostReplyIsResolvedByLooking() {
    checkLostReplyIsResolvedByLooking(Servers.moto(), COMMIT);
  }

  @Test
  void aLostRequestIsUnknownAndDeletesNothing() {
    checkLostRequestIsUnknownAndDeletesNothing(Servers.moto(), COMMIT);
  }

  @Test
  void aRenameWhoseReplyIsLostIsCompleted() {
    catalog().create(name, definition(2));
    TableName other = new TableName(namespace, "other");
    Servers.moto().loseReplyTo(COMMIT);

    catalog().rename(name, other);

    assertThat(glue.getTables(get -> get.databaseName(namespace.get(0))).tableList())
        .extracting(entry -> entry.name())
        .containsExactly("other");
  }

  @Test
  void aRenameThatMayStillCloseTheOldNameKeepsTheNewOne() {
    catalog().create(name, definition(2));
    TableName other = new TableName(namespace, "other");
    Servers.moto().loseRequest(COMMIT);

    assertFails(COMMIT_UNKNOWN, () -> catalog().rename(name, other));

    assertThat(catalog().tables(namespace)).containsExactlyInAnyOrder(name, other);
  }

  @Test
  void aTableOfAnotherFormatIsLeftAlone() {
    glue.createTable(
        create -> create.databaseName(namespace.get(0)).tableInput(table -> table.name("t")));

    assertThat(catalog().tables(namespace)).isEmpty();
    assertThat(catalog().drop(name)).isFalse();
    assertFails(ALREADY_EXISTS, () -> catalog().create(name, definition(2)));
    assertFails(INVALID_INPUT, () -> catalog().dropNamespace(namespace));
  }

  @Test
  void theColumnsAreThoseThatApacheIcebergWouldWrite() {
    Table table = catalog().create(name, definition(2));
    Committer.alter(
        table,
        now ->
            Changes.schema(now, edit -> edit.drop(List.of("ts")).describe(List.of("id"), "key")));
    Object ours = columns();
    appendWithApache(apache().loadTable(identifier(name)), "a");

    assertThat(columns()).hasSize(3).isEqualTo(ours);
  }

  private List<?> columns() {
    return glue.getTable(get -> get.databaseName(namespace.get(0)).name("t"))
        .table()
        .storageDescriptor()
        .columns();
  }

  @Test
  void namesAreFoldedAndChecked() {
    catalog().create(new TableName(namespace, "T"), definition(2));
    assertThat(catalog().tables(namespace)).containsExactly(name);
    assertThat(catalog().load(new TableName(namespace, "T")).name()).isEqualTo(name);
    assertFails(
            INVALID_INPUT, () -> catalog().create(new TableName(namespace, "a-b"), definition(2)))
        .withMessageContaining("glue.skip-name-validation");
  }
}

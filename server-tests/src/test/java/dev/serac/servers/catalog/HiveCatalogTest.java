package dev.serac.servers.catalog;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.commit.Fixtures.files;
import static dev.serac.error.SeracException.Kind.CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.commit.Committer;
import dev.serac.loopback.Program;
import dev.serac.metadata.Changes;
import dev.serac.servers.Servers;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("external")
class HiveCatalogTest extends SharedCatalogContract {
  private static final Path WAREHOUSE = Program.scratch("warehouse");
  private static final String COMMIT = "alter_table";
  private static HiveMetaStoreClient metastore;

  HiveCatalogTest() {
    super(Map.of("uri", Servers.metastoreUri(), "warehouse", "file:" + WAREHOUSE));
  }

  @BeforeAll
  static void connect() throws TException {
    HiveConf conf = new HiveConf();
    conf.set("hive.metastore.uris", Servers.metastoreUri());
    metastore = new HiveMetaStoreClient(conf);
  }

  private org.apache.hadoop.hive.metastore.api.Table entry() throws TException {
    return metastore.getTable(namespace.get(0), name.name());
  }

  private List<ShowLocksResponseElement> locks() throws TException {
    ShowLocksRequest request = new ShowLocksRequest();
    request.setDbname(namespace.get(0));
    return metastore.showLocks(request).getLocks();
  }

  @Test
  void aReadOutlivesItsConnection() {
    checkReadOutlivesItsConnection(Servers.metastore(), "get_table");
  }

  @Test
  void aLostReplyIsResolvedByLooking() throws TException {
    checkLostReplyIsResolvedByLooking(Servers.metastore(), COMMIT);
    assertThat(locks()).isEmpty();
  }

  @Override
  public boolean refusesLateRequests() {
    return false;
  }

  @Test
  void aLostRequestIsUnknownAndKeepsTheLockInCaseItArrives() throws TException {
    checkLostRequestIsUnknownAndDeletesNothing(Servers.metastore(), COMMIT);
    assertThat(locks()).hasSize(1);
  }

  @Test
  void aLockWhoseReplyIsLostIsFoundAndUsed() throws TException {
    checkLostReplyIsResolvedByLooking(Servers.metastore(), "\\x04lock");
    assertThat(locks()).isEmpty();
  }

  @Test
  void aLockThatCannotBeRenewedCommitsNothing() throws TException {
    checkLostReplyIsResolvedByLooking(Servers.metastore(), "heartbeat");
    assertThat(locks()).isEmpty();
  }

  @Test
  void aWriteUnderALockThatMayHaveTimedOutIsCheckedByLooking() throws TException {
    Table table = catalog().create(name, definition(2));
    Servers.metastore().loseReplyTo("heartbeat", 1);

    assertThat(append(table, data("a", 1)).metadata().snapshots()).hasSize(1);
    assertThat(Servers.metastore().hasLost()).isTrue();
    assertThat(locks()).isEmpty();
  }

  @Test
  void withoutLocksTheMetastoreIsAskedToCompareThePointer() {
    Table table =
        catalog()
            .create(
                name, definition(2).withProperties(Map.of("engine.hive.lock-enabled", "false")));
    String expected = Pattern.quote(table.metadata().metadataFile());
    Servers.metastore().loseReplyTo("expected_parameter_value.{4}" + expected);

    assertThat(append(table, data("a", 1)).metadata().snapshots()).hasSize(1);
    assertThat(Servers.metastore().hasLost()).isTrue();
  }

  @Test
  void aCommitWaitsForAnotherWritersLockAndThenGivesUp() throws TException {
    Table table =
        openWith(Map.of("hadoop.iceberg.hive.lock-timeout-ms", "1")).create(name, definition(2));
    LockComponent held = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, namespace.get(0));
    held.setTablename(name.name());
    long lock = metastore.lock(new LockRequest(List.of(held), "other", "localhost")).getLockid();

    assertFails(CONFLICT, () -> append(table, data("a", 1))).withMessageContaining("SHOW LOCKS");
    assertThat(locks()).hasSize(1);
    metastore.unlock(lock);
    assertThat(files(append(table, data("b", 1)))).containsExactly("b");
  }

  @Test
  void columnsCanBeMovedAndDroppedDespiteTheMetastoresCheckByPosition() throws TException {
    Table table = catalog().create(name, definition(2));
    assertThatThrownBy(apache().loadTable(identifier(name)).updateSchema().moveFirst("ts")::commit)
        .hasStackTraceContaining("types incompatible with the existing columns");

    Committer.alter(table, now -> Changes.schema(now, edit -> edit.move(List.of("ts"), null)));
    Committer.alter(table, now -> Changes.schema(now, edit -> edit.drop(List.of("id"))));

    assertThat(entry().getSd().getCols())
        .containsExactly(
            new FieldSchema("ts", "timestamp", null), new FieldSchema("p", "int", null));
  }

  @Test
  void theEntryIsTheOneThatApacheIcebergWouldWrite() throws TException {
    Table table =
        catalog()
            .create(name, definition(2).withProperties(Map.of("gc.enabled", "false", "old", "1")));
    Committer.alter(table, now -> Changes.properties(now, Map.of(), Set.of("old")));
    append(table, data("a", 1));
    org.apache.hadoop.hive.metastore.api.Table ours = entry();
    appendWithApache(apache().loadTable(identifier(name)), "b");

    assertThat(ours.getParameters())
        .containsOnlyKeys(entry().getParameters().keySet())
        .containsEntry("numRows", "10")
        .containsEntry("external.table.purge", "false")
        .doesNotContainKey("old");
    assertThat(ours.getSd()).isEqualTo(entry().getSd());
  }

  @Test
  void namesHaveAnyLetterCase() {
    catalog().create(name, definition(2));
    TableName shouted = TableName.of(namespace.get(0).toUpperCase(Locale.ROOT), "T");
    assertThat(catalog().load(shouted).name()).isEqualTo(name);
    assertThat(files(append(catalog().load(shouted), data("a", 1)))).containsExactly("a");
  }
}

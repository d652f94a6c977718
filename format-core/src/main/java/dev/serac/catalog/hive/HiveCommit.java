package dev.serac.catalog.hive;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.serac.catalog.MetastoreEntry;
import dev.serac.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a table's pointer in the metastore, which by itself lets the last writer win. */
final class HiveCommit {
  private static final Logger LOG = LoggerFactory.getLogger(HiveCommit.class);

  /** This JVM's writers queue here, in place of polling the metastore. */
  private static final LoadingCache<String, Object> QUEUES =
      Caffeine.newBuilder().weakValues().build(table -> new Object());

  private final Metastore metastore;
  private final HiveTables tables;

  HiveCommit(Metastore metastore) {
    this.metastore = metastore;
    this.tables = new HiveTables(metastore.conf);
  }

  /** Returns false if the name is taken. */
  boolean create(String database, String name, TableMetadata metadata, String file) {
    Table entry = tables.describe(HiveTables.blank(database, name), null, metadata, file);
    return metastore.call(
        "create " + database + "." + name,
        client -> {
          try {
            client.createTable(entry);
            return true;
          } catch (AlreadyExistsException taken) {
            return false;
          }
        });
  }

  /** Returns false if the table is no longer at {@code base}. */
  boolean update(TableName table, TableMetadata base, TableMetadata next, String file) {
    return locked(
        table,
        base,
        lock -> {
          Optional<Table> current = entryAt(table, String.valueOf(base.metadataFile()));
          if (current.isEmpty() || !lock.map(TableLock::isHeld).orElse(true)) {
            return false;
          }
          Table described = tables.describe(current.get(), base, next, file);
          Optional<Table> shortened = HiveTables.withoutMovedColumns(current.get(), described);
          if (!replace(table, current.get(), shortened.orElse(described), lock)) {
            return false;
          }
          lock.ifPresent(TableLock::checkHeldThroughout);
          shortened.ifPresent(first -> restoreColumns(table, first, described, lock));
          return true;
        });
  }

  /** Runs a step alone among a table's writers, unless the table has opted out of locks. */
  boolean locked(
      TableName table, TableMetadata metadata, Function<Optional<TableLock>, Boolean> step) {
    boolean byDefault = metastore.conf.getBoolean("iceberg.engine.hive.lock-enabled", true);
    synchronized (QUEUES.get(table.toString().toLowerCase(Locale.ROOT))) {
      if (metastore.isPrivate()
          || !metadata.settings().flag("engine.hive.lock-enabled", byDefault)) {
        return step.apply(Optional.empty());
      }
      try (TableLock lock = TableLock.acquire(metastore, table.namespace().get(0), table.name())) {
        return step.apply(Optional.of(lock));
      }
    }
  }

  private Optional<Table> entryAt(TableName table, String file) {
    return metastore
        .entry(table)
        .filter(entry -> HiveTables.pointer(entry).equals(Optional.of(file)));
  }

  private boolean replace(TableName table, Table old, Table next, Optional<TableLock> lock) {
    // Without a lock, the metastore must make the comparison (HIVE-26882).
    Map<String, String> condition =
        lock.isPresent()
            ? Map.of()
            : Map.of(
                "expected_parameter_key",
                MetastoreEntry.METADATA_LOCATION,
                "expected_parameter_value",
                HiveTables.pointer(old).orElseThrow());
    try {
      return metastore.clients.run(
          client -> {
            alter(client, old, next, condition);
            return true;
          });
    } catch (TTransportException lostReply) {
      // The request may still be on its way, and would overwrite the next holder's commit.
      lock.ifPresent(held -> held.leaveToTimeOut(true));
      if (entryAt(table, HiveTables.pointer(next).orElseThrow()).isEmpty()) {
        throw metastore.failure("commit to " + table, lostReply);
      }
      lock.ifPresent(held -> held.leaveToTimeOut(false));
      return true;
    } catch (TException e) {
      if (e instanceof MetaException
          && String.valueOf(e.getMessage()).contains("has been modified")) {
        return false;
      }
      throw metastore.failure("commit to " + table, e);
    }
  }

  private void restoreColumns(
      TableName table, Table shortened, Table whole, Optional<TableLock> lock) {
    try {
      replace(table, shortened, whole, lock);
    } catch (SeracException e) {
      LOG.warn("The metastore shows only some columns of {} until its next commit.", table, e);
    }
  }

  static void alter(IMetaStoreClient client, Table old, Table next, Map<String, String> condition)
      throws TException {
    Map<String, String> context = new HashMap<>(condition);
    context.put(HiveTables.NO_STATISTICS, "true");
    client.alter_table_with_environmentContext(
        old.getDbName(), old.getTableName(), next, new EnvironmentContext(context));
  }
}

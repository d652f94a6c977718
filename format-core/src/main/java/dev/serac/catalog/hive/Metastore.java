package dev.serac.catalog.hive;

import dev.serac.catalog.ClientPool;
import dev.serac.catalog.TableName;
import dev.serac.error.SeracException;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TException;

/**
 * Connections to a metastore. They are plain clients: Hive's retrying one would resend a commit,
 * which then conflicts with its own first try.
 */
final class Metastore implements ClientPool.Connector<IMetaStoreClient> {
  final HiveConf conf;
  final ClientPool<IMetaStoreClient> clients;

  Metastore(HiveConf conf, int connections) {
    this.conf = conf;
    this.clients = new ClientPool<>(connections, this);
    if (isPrivate()) {
      // As Spark does, since nobody has run Hive's schema tool on such a database.
      conf.set("hive.metastore.schema.verification", "false");
      conf.set("datanucleus.schema.autoCreateAll", "true");
    }
  }

  /** Makes a call, and words its failure. {@code action} completes "Cannot ...". */
  <T> T call(String action, ClientPool.Call<IMetaStoreClient, T, TException> call) {
    try {
      return clients.run(call);
    } catch (TException e) {
      throw failure(action, e);
    }
  }

  /** A call that has no result. */
  interface Step {
    void on(IMetaStoreClient client) throws TException;
  }

  void run(String action, Step step) {
    call(
        action,
        client -> {
          step.on(client);
          return true;
        });
  }

  /** Reads something that may not exist. */
  <T> Optional<T> find(String action, ClientPool.Call<IMetaStoreClient, T, TException> call) {
    try {
      return clients.read(
          client -> {
            try {
              return Optional.of(call.on(client));
            } catch (NoSuchObjectException absent) {
              return Optional.empty();
            }
          });
    } catch (TException e) {
      throw failure(action, e);
    }
  }

  /** The table or view of any kind that has a name. */
  Optional<Table> entry(TableName table) {
    return table.namespace().size() == 1
        ? find("read " + table, client -> client.getTable(table.namespace().get(0), table.name()))
        : Optional.empty();
  }

  SeracException failure(String action, Exception cause) {
    if (cause instanceof InvalidObjectException || cause instanceof InvalidOperationException) {
      return SeracException.invalid(
              "Cannot %s: the Hive Metastore refuses (%s).", action, cause.getMessage())
          .causedBy(cause);
    }
    return SeracException.io(action, "in the Hive Metastore at " + address(), cause);
  }

  private String address() {
    String uris = conf.getVar(HiveConf.ConfVars.METASTOREURIS);
    return uris.isBlank() ? "this JVM (neither uri nor hive.metastore.uris is set)" : uris;
  }

  /** Whether this is Spark's built-in metastore, which no other process can open. */
  boolean isPrivate() {
    return conf.getVar(HiveConf.ConfVars.METASTOREURIS).isBlank()
        && conf.getVar(HiveConf.ConfVars.METASTORECONNECTURLKEY).matches("jdbc:derby:(?!//).*");
  }

  static String user() {
    try {
      return UserGroupInformation.getCurrentUser().getShortUserName();
    } catch (IOException e) {
      throw SeracException.io("identify", "the Hadoop user", e);
    }
  }

  @Override
  public IMetaStoreClient connect() {
    try {
      return new HiveMetaStoreClient(conf);
    } catch (MetaException e) {
      throw failure("connect", e);
    }
  }

  @Override
  public boolean works(IMetaStoreClient client) {
    try {
      client.getMetaConf(HiveConf.ConfVars.METASTORE_TRY_DIRECT_SQL.varname);
      return true;
    } catch (TException broken) {
      return false;
    }
  }

  @Override
  public void disconnect(IMetaStoreClient client) {
    client.close();
  }
}

package dev.serac.catalog.hive;

import dev.serac.catalog.Backoff;
import dev.serac.error.SeracException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.net.NetUtils;
import org.apache.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The metastore's exclusive lock on a table, which every Iceberg writer takes around a commit. */
final class TableLock implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TableLock.class);
  private static final String PREFIX = "iceberg.hive.lock-";

  private final Metastore metastore;
  private final String database;
  private final String table;
  private final String name;
  private final long id;
  private volatile boolean released;
  private boolean leftToTimeOut;

  private TableLock(Metastore metastore, String database, String table, long id) {
    this.metastore = metastore;
    this.database = database;
    this.table = table;
    this.name = database + "." + table;
    this.id = id;
  }

  /** A failure has the kind {@code CONFLICT}, since nothing was committed. */
  static TableLock acquire(Metastore metastore, String database, String table) {
    TableLock lock = null;
    try {
      LockResponse response = request(metastore, database, table);
      lock = new TableLock(metastore, database, table, response.getLockid());
      lock.await(response.getState());
      lock.keepAlive();
      return lock;
    } catch (SeracException e) {
      if (lock != null) {
        lock.close();
      }
      throw SeracException.conflict("%s", e.getMessage()).causedBy(e);
    }
  }

  private static LockResponse request(Metastore metastore, String database, String table) {
    LockComponent component = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, database);
    component.setTablename(table);
    LockRequest request =
        new LockRequest(List.of(component), Metastore.user(), NetUtils.getLocalHostname());
    request.setAgentInfo("Serac-" + UUID.randomUUID());
    try {
      return metastore.clients.run(client -> client.lock(request));
    } catch (TException e) {
      // A lock whose reply was lost would block every writer until it timed out.
      ShowLocksRequest show = new ShowLocksRequest();
      show.setDbname(database);
      show.setTablename(table);
      String action =
          "lock %s.%s (if the metastore has no lock tables, see iceberg.engine.hive.lock-enabled)"
              .formatted(database, table);
      for (ShowLocksResponseElement held :
          metastore.call(action, client -> client.showLocks(show)).getLocks()) {
        if (request.getAgentInfo().equals(held.getAgentInfo())) {
          return new LockResponse(held.getLockid(), held.getState());
        }
      }
      throw metastore.failure(action, e);
    }
  }

  private void await(LockState first) {
    Configuration conf = metastore.conf;
    long timeoutMillis = conf.getLong(PREFIX + "timeout-ms", 180_000);
    Instant deadline = Instant.now().plusMillis(timeoutMillis);
    Backoff backoff =
        new Backoff(
            conf.getLong(PREFIX + "check-min-wait-ms", 50),
            conf.getLong(PREFIX + "check-max-wait-ms", 5_000));
    LockState state = first;
    while (state == LockState.WAITING && Instant.now().isBefore(deadline)) {
      backoff.pause("the lock on " + name, Duration.ZERO);
      state = metastore.call("lock " + name, client -> client.checkLock(id)).getState();
    }
    if (state != LockState.ACQUIRED) {
      throw SeracException.conflict(
          "Another writer held the Hive lock on %s for %d ms. Look for it with SHOW LOCKS, or raise %stimeout-ms.",
          name, timeoutMillis, PREFIX);
    }
  }

  private void keepAlive() {
    long interval = metastore.conf.getLong(PREFIX + "heartbeat-interval-ms", 240_000);
    CompletableFuture.delayedExecutor(interval, TimeUnit.MILLISECONDS)
        .execute(
            () -> {
              if (!released && isHeld()) {
                keepAlive();
              }
            });
  }

  /** Renews the lock. False if it has timed out, or if the metastore cannot say. */
  boolean isHeld() {
    try {
      metastore.run("renew the lock on " + name, client -> client.heartbeat(0, id));
      return true;
    } catch (SeracException e) {
      LOG.warn("{}", e.getMessage());
      return false;
    }
  }

  /**
   * After a write, fails if the lock timed out, since its next holder may overwrite that write. It
   * waits for that holder first, so that a look at the table then shows what became of it.
   */
  void checkHeldThroughout() {
    if (!isHeld()) {
      close();
      SeracException lost =
          SeracException.of(
              SeracException.Kind.COMMIT_UNKNOWN, "the Hive lock on %s timed out", name);
      try {
        acquire(metastore, database, table).close();
      } catch (SeracException e) {
        lost.addSuppressed(e);
      }
      throw lost;
    }
  }

  /** Whether closing leaves the lock in place, to keep writers out while a request is in doubt. */
  void leaveToTimeOut(boolean leave) {
    leftToTimeOut = leave;
  }

  /** Never fails, since the commit may have landed. A lock that is left behind times out. */
  @Override
  public void close() {
    released = true;
    try {
      if (!leftToTimeOut) {
        metastore.run("unlock " + name, client -> client.unlock(id));
      }
    } catch (SeracException e) {
      LOG.warn("{}", e.getMessage());
    }
  }
}

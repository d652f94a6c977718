package dev.serac.servers;

import dev.serac.loopback.Program;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** A Thrift Hive Metastore on Derby, with its lock tables and otherwise Hive's default settings. */
final class Metastore {
  private Metastore() {}

  /** Returns the server's port. */
  static int start() throws Exception {
    Path folder = Program.scratch("metastore");
    System.setProperty("derby.stream.error.file", folder.resolve("derby.log").toString());
    HiveConf settings = new HiveConf();
    settings.set("hive.metastore.warehouse.dir", "file:" + folder.resolve("warehouse"));
    settings.set("hive.metastore.schema.verification", "false");
    settings.set("datanucleus.schema.autoCreateAll", "true");
    settings.set("datanucleus.connectionPoolingType", "DBCP");
    settings.set("javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true");
    TxnDbUtil.prepDb(settings);
    HiveMetaStore.HMSHandler handler = new HiveMetaStore.HMSHandler("test", settings, false);
    ServerSocket socket = Program.listen();
    TThreadPoolServer server =
        new TThreadPoolServer(
            new TThreadPoolServer.Args(new TServerSocket(socket))
                .executorService(Program.THREADS)
                .processor(
                    new TSetIpAddressProcessor<>(
                        RetryingHMSHandler.getProxy(settings, handler, false))));
    Program.THREADS.execute(server::serve);
    return socket.getLocalPort();
  }
}

package dev.serac.servers.spark;

import dev.serac.loopback.Program;
import dev.serac.servers.Servers;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A Spark with a Hive Metastore, Kryo and its UI, whose {@code spark_catalog} is Serac's. */
abstract class ServerSparkTest {
  static final String SECRET = "hunter2";

  static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2]")
          .enableHiveSupport()
          .config("spark.ui.port", 0)
          .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
          .config("spark.sql.shuffle.partitions", 2)
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.warehouse.dir", Program.scratch("spark").toString())
          .config("spark.hadoop.hive.metastore.uris", Servers.metastoreUri())
          .config("spark.sql.extensions", "dev.serac.sql.SeracExtensions")
          .config("spark.sql.catalog.spark_catalog", "dev.serac.spark.SeracSessionCatalog")
          .config("spark.sql.catalog.unused.header.Authorization", "Bearer " + SECRET)
          .config("spark.sql.catalog.unused.credential", "id:" + SECRET)
          .config("spark.sql.catalog.unused.s3.sse.key", SECRET)
          .getOrCreate();

  /** Adds a catalog, and returns its name. */
  static String addCatalog(String className, Map<String, String> settings) {
    String name = Servers.newName();
    SPARK.conf().set("spark.sql.catalog." + name, className);
    settings.forEach(
        (key, value) -> SPARK.conf().set("spark.sql.catalog." + name + "." + key, value));
    return name;
  }

  /** Runs a statement, and returns each row as its cells joined by spaces. */
  static List<String> sql(String text, Object... args) {
    return SPARK.sql(text.formatted(args)).collectAsList().stream()
        .map((Row row) -> row.mkString(" "))
        .toList();
  }
}

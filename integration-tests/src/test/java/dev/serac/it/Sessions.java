package dev.serac.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TimeZone;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Starts the sessions that all tests in a JVM share. */
final class Sessions {
  static final String SERAC_EXTENSIONS = "dev.serac.sql.SeracExtensions";
  static final String APACHE_EXTENSIONS =
      "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions";
  static final Path SCRATCH = scratchFolder();
  static final Path WAREHOUSE = SCRATCH.resolve("warehouse");

  private Sessions() {}

  private static Path scratchFolder() {
    try {
      Path folder = Files.createTempDirectory("serac-it");
      ShutdownHookManager.get().addShutdownHook(() -> delete(folder), 0);
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void delete(Path folder) {
    try {
      JavaUtils.deleteRecursively(folder.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A session with the given extensions, on the JVM's one Spark context. */
  static synchronized SparkSession start(String... extensions) {
    // Code that wrongly consults the JVM's zone would go unnoticed in UTC.
    TimeZone.setDefault(TimeZone.getTimeZone("America/St_Johns"));
    SparkSession first = SparkSession.getDefaultSession().getOrElse(() -> null);
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.datetime.java8API.enabled", "true")
            .config("spark.sql.warehouse.dir", SCRATCH.resolve("spark-warehouse").toString())
            .config("spark.sql.catalog.serac", "dev.serac.spark.SeracCatalog")
            .config("spark.sql.catalog.serac.type", "hadoop")
            .config("spark.sql.catalog.serac.warehouse", WAREHOUSE.toString())
            // Spark loads a catalog on first use, so this is harmless without the jar.
            .config("spark.sql.catalog.apache", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.apache.type", "hadoop")
            .config("spark.sql.catalog.apache.cache-enabled", "false")
            .config("spark.sql.catalog.apache.warehouse", WAREHOUSE.toString());
    for (String extension : extensions) {
      builder.withExtensions(instantiate(extension));
    }
    SparkSession session = builder.getOrCreate();
    if (first != null) {
      SparkSession.setDefaultSession(first);
      SparkSession.setActiveSession(first);
    }
    return session;
  }

  @SuppressWarnings("unchecked") // The type that spark.sql.extensions demands.
  private static Function1<SparkSessionExtensions, BoxedUnit> instantiate(String extension) {
    try {
      return (Function1<SparkSessionExtensions, BoxedUnit>)
          Class.forName(extension).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}

package dev.serac.bench.memory;

import com.sun.management.GarbageCollectionNotificationInfo;
import dev.serac.manifest.Manifests;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times one statement at some sizes, and reports how much heap it held. */
@Command(name = "memory", mixinStandardHelpOptions = true)
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
public final class Memory implements Callable<Integer> {
  private static final int WARM_UP_DIVISOR = 10;

  @Parameters(index = "0", description = "One of ${COMPLETION-CANDIDATES}")
  private Trial trial;

  @Parameters(index = "1..*", arity = "1..*", description = "Files, partitions or deletes")
  private List<Integer> sizes;

  @Option(names = "--master", defaultValue = "local[*]", description = "Spark's master")
  private String master;

  private final AtomicLong peak = new AtomicLong();

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Memory()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector)
          .addNotificationListener((event, unused) -> noteCollection(event), null, null);
    }
    Path warehouse = Files.createTempDirectory("serac-memory");
    try (SparkSession spark = start(warehouse)) {
      trial.prepare(new Lake(spark, warehouse, "warm_up"), sizes.get(0) / WARM_UP_DIVISOR).run();
      for (int size : sizes) {
        measure(size, trial.prepare(new Lake(spark, warehouse, "t" + size), size));
      }
    } finally {
      JavaUtils.deleteRecursively(warehouse.toFile());
    }
    return 0;
  }

  private SparkSession start(Path warehouse) {
    return SparkSession.builder()
        .master(master)
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .config("spark.sql.extensions", "dev.serac.sql.SeracExtensions")
        .config("spark.sql.catalog.lake", "dev.serac.spark.SeracCatalog")
        .config("spark.sql.catalog.lake.type", "hadoop")
        .config("spark.sql.catalog.lake.warehouse", warehouse.toString())
        .getOrCreate();
  }

  private void measure(int size, Runnable statement) {
    Manifests.clearCache();
    System.gc();
    peak.set(0);
    long start = System.nanoTime();
    statement.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    System.out.printf(
        "%s %,d: %.1f s, at most %d of %d MB in use after a collection%n",
        trial, size, seconds, peak.get() >> 20, Runtime.getRuntime().maxMemory() >> 20);
  }

  private void noteCollection(Notification event) {
    var after =
        GarbageCollectionNotificationInfo.from((CompositeData) event.getUserData())
            .getGcInfo()
            .getMemoryUsageAfterGc();
    long used =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .map(MemoryPoolMXBean::getName)
            .map(after::get)
            .mapToLong(MemoryUsage::getUsed)
            .sum();
    peak.accumulateAndGet(used, Math::max);
  }
}

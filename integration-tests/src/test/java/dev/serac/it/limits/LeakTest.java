package dev.serac.it.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.serac.it.SparkTest;
import dev.serac.manifest.Manifests;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Mixed statements, some of which fail or stop early, leave nothing behind in the JVM. */
@Tag("external")
class LeakTest extends SparkTest {
  private static final int STATEMENTS = Integer.getInteger("serac.leak.statements", 300);
  private static final int STATEMENTS_PER_ROUND = 25;
  private static final List<String> FORMATS = List.of("parquet", "orc", "avro");

  /** These fill slowly, up to sizes that Spark and Serac fix. */
  private static final Pattern SPARKS_POOLS =
      Pattern.compile(
          "block-manager|broadcast-exchange|shuffle-exchange|QueryStageCreator|Executor task");

  private static final Pattern OUR_POOLS = Pattern.compile("serac-transfer|ForkJoinPool");
  private static final int MAX_POOLED = 64 + 2 * Runtime.getRuntime().availableProcessors();

  /** Spark keeps its last 1,000 queries and jobs, and 100 generated classes. */
  private static final long SPARE_HEAP = 32 << 20;

  private record Usage(long threads, long handles, long heap) {}

  @Test
  void statementsLeakNothing() {
    FORMATS.forEach(format -> round(format, 2));
    round(FORMATS.get(0), 3);
    Usage before = usage();
    for (int round = 0; round < STATEMENTS / STATEMENTS_PER_ROUND; round++) {
      round(FORMATS.get(round % FORMATS.size()), 2 + round % 2);
      // A collection would close what was left open, so handles are counted without one.
      assertThat(handles()).as("handles").isLessThanOrEqualTo(before.handles() + 3);
    }
    Usage after = usage();
    assertThat(after.threads()).as("threads").isLessThanOrEqualTo(before.threads() + 3);
    assertThat(threads(OUR_POOLS.asPredicate())).as("pooled threads").isLessThan(MAX_POOLED);
    assertThat(after.heap()).as("heap").isLessThan(before.heap() + SPARE_HEAP);
  }

  private static void round(String format, int version) {
    String table =
        createTable(
            "id INT, p INT",
            "PARTITIONED BY (p) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read',",
            "'write.format.default' = '%s', 'format-version' = '%d')".formatted(format, version));
    for (int i = 0; i < 4; i++) {
      sql("INSERT INTO %s VALUES (%d, %d), (%d, %3$d)", table, i, i % 2, i + 10);
    }
    sql("ALTER TABLE %s CREATE TAG first", table);
    sql("ALTER TABLE %s ADD COLUMN note STRING", table);
    sql("ALTER TABLE %s SET TBLPROPERTIES ('comment' = 'leak')", table);
    sql("DELETE FROM %s WHERE id = 0", table);
    sql("UPDATE %s SET note = 'x' WHERE id = 1", table);
    sql("MERGE INTO %s t USING (SELECT 2 AS id) s ON t.id = s.id WHEN MATCHED THEN DELETE", table);
    assertThat(rows("SELECT id FROM %s WHERE id %% 2 = 1 LIMIT 1", table)).hasSize(1);
    assertThat(column("SELECT id FROM %s WHERE note = 'x'", table)).containsExactly(1);
    assertThat(rows("SELECT * FROM %s VERSION AS OF 'first'", table)).hasSize(8);
    assertThat(rows("SELECT file_path FROM %s.files LIMIT 1", table)).hasSize(1);
    assertThat(rows("SELECT pos FROM %s.position_deletes LIMIT 1", table)).hasSizeLessThan(2);
    assertThat(rows("DESCRIBE %s", table)).isNotEmpty();
    assertThatThrownBy(() -> rows("SELECT * FROM %s VERSION AS OF 'none'", table))
        .hasMessageContaining("none");
    assertThatThrownBy(
            () ->
                sql(
                    "INSERT INTO %s SELECT id, p, if(id < 13, '', raise_error('meant')) FROM %1$s",
                    table))
        .hasMessageContaining("meant");
    sql("CALL serac.system.rewrite_data_files('%s', options => map('rewrite-all', 'true'))", table);
    sql("CALL serac.system.rewrite_manifests('%s')", table);
    sql("CALL serac.system.expire_snapshots('%s', TIMESTAMP '2999-01-01')", table);
    sql("DELETE FROM %s WHERE p = 1", table);
    assertThat(scalar("SELECT count(*) FROM %s", table)).isEqualTo(2L);
    sql("DROP TABLE %s PURGE", table);
  }

  private static long threads(Predicate<String> named) {
    return Thread.getAllStackTraces().keySet().stream().map(Thread::getName).filter(named).count();
  }

  private static long handles() {
    return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getOpenFileDescriptorCount();
  }

  private static Usage usage() {
    // The cache has a budget of its own, which is far above what is tolerated here.
    Manifests.clearCache();
    System.gc();
    return new Usage(
        threads(SPARKS_POOLS.asPredicate().or(OUR_POOLS.asPredicate()).negate()),
        handles(),
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
  }
}

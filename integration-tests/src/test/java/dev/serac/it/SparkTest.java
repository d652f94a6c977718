package dev.serac.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.maintain.check.TableCheck;
import dev.serac.spark.ResolvedName;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.collection.JavaConverters;

/**
 * The base of all tests that go through Spark. The catalogs {@code serac} and {@code apache}
 * (Apache Iceberg's) share one warehouse. The session's zone is UTC, and the JVM's is not.
 */
public abstract class SparkTest {
  /** The session with Serac's extensions. */
  @SuppressWarnings("checkstyle:ConstantName")
  protected static final SparkSession spark = Sessions.start(Sessions.SERAC_EXTENSIONS);

  protected static final Path WAREHOUSE = Sessions.WAREHOUSE;
  private static final AtomicInteger NAMES = new AtomicInteger();

  private static final class Apache {
    static final SparkSession SESSION = Sessions.start(Sessions.APACHE_EXTENSIONS);
  }

  /** A session with Apache Iceberg's extensions in place of Serac's. */
  protected static SparkSession apacheSession() {
    return Apache.SESSION;
  }

  /** A new session with the named extension classes. */
  protected static SparkSession sessionWith(String... extensions) {
    return Sessions.start(extensions);
  }

  /** A name that no other test uses, such as {@code t7}. */
  protected static String newName() {
    return "t" + NAMES.incrementAndGet();
  }

  /** The name of a table that does not exist yet, such as {@code serac.db.t7}. */
  protected static String newTable() {
    return "serac.db." + newName();
  }

  /** Creates a table from its columns and any clauses that follow {@code USING}. */
  protected static String createTable(String columns, String... clauses) {
    String table = newTable();
    sql("CREATE TABLE %s (%s) USING serac %s", table, columns, String.join(" ", clauses));
    return table;
  }

  /** A folder outside the warehouse that does not exist yet. */
  protected static Path newFolder() {
    return Sessions.SCRATCH.resolve(newName());
  }

  /** The same table in Apache Iceberg's catalog. */
  protected static String apache(String table) {
    return table.replaceFirst("^serac\\.", "apache.");
  }

  /** The folder of a table in the warehouse. */
  protected static Path folder(String table) {
    return WAREHOUSE.resolve(table.substring(table.indexOf('.') + 1).replace('.', '/'));
  }

  /** Runs a command, or plans a query. With arguments, the text is a format string. */
  protected static Dataset<Row> sql(String text, Object... args) {
    return spark.sql(format(text, args));
  }

  /** As {@link #sql}, with Apache Iceberg's extensions: its CALL, DDL and row lineage. */
  protected static Dataset<Row> apacheSql(String text, Object... args) {
    return apacheSession().sql(format(text, args));
  }

  private static String format(String text, Object... args) {
    return args.length == 0 ? text : String.format(Locale.ROOT, text, args);
  }

  /** A statement's result, to compare with {@link #row}s. */
  protected static List<List<Object>> rows(String text, Object... args) {
    return rows(sql(text, args));
  }

  /** Rows, structs and arrays become lists, and dates and times are those of java.time. */
  protected static List<List<Object>> rows(Dataset<Row> result) {
    return result.collectAsList().stream().map(r -> list(r.toSeq())).toList();
  }

  protected static List<Object> row(Object... values) {
    return Arrays.stream(values).map(SparkTest::plain).toList();
  }

  /** The first column of a statement's result. */
  protected static List<Object> column(String text, Object... args) {
    return rows(text, args).stream().map(row -> row.get(0)).toList();
  }

  /** The first column of a statement's only row. */
  protected static Object scalar(String text, Object... args) {
    List<Object> values = column(text, args);
    assertThat(values).hasSize(1);
    return values.get(0);
  }

  private static List<Object> list(scala.collection.Seq<?> values) {
    return JavaConverters.seqAsJavaList(values).stream().map(SparkTest::plain).toList();
  }

  private static Object plain(Object value) {
    if (value instanceof Row struct) {
      return list(struct.toSeq());
    }
    if (value instanceof scala.collection.Seq<?> array) {
      return list(array);
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      JavaConverters.mapAsJavaMap(map).forEach((k, v) -> entries.put(plain(k), plain(v)));
      return entries;
    }
    return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
  }

  protected static void withConf(String key, String value, Runnable body) {
    withConf(Map.of(key, value), body);
  }

  /** Runs {@code body} with session settings, and then restores the old ones. */
  protected static void withConf(Map<String, String> settings, Runnable body) {
    Map<String, String> before = new HashMap<>(JavaConverters.mapAsJavaMap(spark.conf().getAll()));
    settings.forEach(spark.conf()::set);
    try {
      body.run();
    } finally {
      for (String key : settings.keySet()) {
        if (before.containsKey(key)) {
          spark.conf().set(key, before.get(key));
        } else {
          spark.conf().unset(key);
        }
      }
    }
  }

  /** The DataSource V2 scans of a query, after pushdown. */
  protected static List<Scan> scans(Dataset<Row> query) {
    return JavaConverters.seqAsJavaList(query.queryExecution().optimizedPlan().collectLeaves())
        .stream()
        .filter(DataSourceV2ScanRelation.class::isInstance)
        .map(leaf -> ((DataSourceV2ScanRelation) leaf).scan())
        .toList();
  }

  /** Checks every file and invariant of a table, and its statistics against its rows. */
  protected static void assertSound(String table) {
    assertThat(
            TableCheck.of(ResolvedName.of(spark, List.of(table.split("\\."))).load()).damage(true))
        .isEmpty();
  }

  protected static void assertScannedBySerac(Dataset<Row> query) {
    assertScannedBy("dev.serac.", query);
  }

  protected static void assertScannedByApache(Dataset<Row> query) {
    assertScannedBy("org.apache.iceberg.", query);
  }

  private static void assertScannedBy(String packagePrefix, Dataset<Row> query) {
    assertThat(scans(query))
        .isNotEmpty()
        .allSatisfy(scan -> assertThat(scan.getClass().getName()).startsWith(packagePrefix));
  }

  /** What the Spark UI shows under the Serac scans of a query that has run. */
  protected static Map<String, Long> scanMetrics(Dataset<Row> query) {
    Map<String, Long> totals = new HashMap<>();
    Deque<SparkPlan> nodes = new ArrayDeque<>(List.of(query.queryExecution().executedPlan()));
    while (!nodes.isEmpty()) {
      SparkPlan node = nodes.pop();
      if (node instanceof BatchScanExec scan) {
        JavaConverters.mapAsJavaMap(scan.metrics())
            .forEach((name, metric) -> totals.merge(name, metric.value(), Long::sum));
      } else if (node instanceof AdaptiveSparkPlanExec adaptive) {
        nodes.push(adaptive.executedPlan());
      } else if (node instanceof QueryStageExec stage) {
        nodes.push(stage.plan());
      } else {
        nodes.addAll(JavaConverters.seqAsJavaList(node.children()));
      }
    }
    return totals;
  }
}

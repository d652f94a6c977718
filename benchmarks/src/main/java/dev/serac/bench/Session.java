package dev.serac.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.DeltaLog;

/** An engine's view of a warehouse that holds one fixture. Tables go by their bare names. */
final class Session {
  private final SparkSession spark;
  private final Engine engine;
  private final Workspace workspace;
  private final Map<String, TableApi> apis = new HashMap<>();
  private long nanosOnSources;

  private Session(SparkSession spark, Engine engine, Workspace workspace) {
    this.spark = spark;
    this.engine = engine;
    this.workspace = workspace;
  }

  /** Starts Spark with default settings, except that every engine writes zstd at level 3. */
  static SparkSession startSpark(Engine engine, Workspace workspace) {
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.warehouse.dir", workspace.tables().toString())
            .config("spark.sql.parquet.compression.codec", "zstd")
            // So that CREATE TABLE needs no USING clause.
            .config("spark.sql.legacy.createHiveTableByDefault", false)
            .config("spark.sql.sources.default", engine.provider());
    engine.settings(workspace.warehouse()).forEach(builder::config);
    return builder.getOrCreate();
  }

  /** Puts the warehouse in the fixture's state, which is built first if it is not yet kept. */
  static Session open(SparkSession root, Engine engine, Workspace workspace, Fixture fixture)
      throws IOException {
    Path kept = workspace.fixtures(engine.writer()).resolve(fixture.name());
    if (!Files.exists(kept)) {
      build(root, engine, workspace, fixture, kept);
    }
    Session session = empty(root, engine, workspace);
    Folders.mirror(kept, workspace.tables());
    for (Path table : Folders.children(workspace.tables())) {
      session.attach(table);
    }
    return session;
  }

  private static void build(
      SparkSession root, Engine engine, Workspace workspace, Fixture fixture, Path kept)
      throws IOException {
    if (engine.writer() != engine) {
      throw new IOException(
          "Fixture %s is missing: run this workload with --engines %s first"
              .formatted(fixture.name(), engine.writer().id()));
    }
    Fixture base = fixture.base();
    fixture
        .build()
        .run(base == null ? empty(root, engine, workspace) : open(root, engine, workspace, base));
    Path partial = kept.resolveSibling("partial");
    Folders.mirror(workspace.tables(), partial);
    Files.move(partial, kept);
  }

  /** A new Spark session has new catalog instances. Caches of the JVM are emptied too. */
  private static Session empty(SparkSession root, Engine engine, Workspace workspace)
      throws IOException {
    root.sessionState().catalog().reset();
    if (engine == Engine.DELTA) {
      DeltaLog.clearCache();
    } else if (engine.isSerac()) {
      SeracApi.clearCache();
    }
    Folders.delete(workspace.warehouse());
    Files.createDirectories(workspace.tables());
    SparkSession spark = root.newSession();
    SparkSession.setActiveSession(spark);
    if (engine.hasFileCatalog()) {
      spark.sql("USE bench.db");
    }
    return new Session(spark, engine, workspace);
  }

  /** Loads a table, as any earlier statement of a long-lived session would have. */
  private void attach(Path table) {
    String name = table.getFileName().toString();
    if (engine.hasFileCatalog()) {
      spark.table(name);
    } else {
      spark.catalog().createTable(name, table.toString(), engine.provider());
      spark.table(name).inputFiles();
    }
  }

  Dataset<Row> sql(String sql) {
    long start = System.nanoTime();
    String resolved = new Sources(spark, workspace).resolve(sql);
    nanosOnSources += System.nanoTime() - start;
    return spark.sql(resolved);
  }

  /** A clock that stands still while source data is generated or listed. */
  double seconds() {
    return (System.nanoTime() - nanosOnSources) / 1e9;
  }

  /** A table through the engine's Java API. It stays loaded as long as this session. */
  TableApi api(String table) {
    return apis.computeIfAbsent(
        table,
        name ->
            engine.isSerac()
                ? new SeracApi(workspace.warehouse(), name)
                : new IcebergApi(folder(name)));
  }

  RuntimeConfig conf() {
    return spark.conf();
  }

  Engine engine() {
    return engine;
  }

  double scale() {
    return workspace.scale();
  }

  Path folder(String table) {
    return workspace.tables().resolve(table);
  }
}

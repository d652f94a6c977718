package dev.serac.bench.engine;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalog.Column;
import org.apache.spark.sql.delta.DeltaLog;

/**
 * An engine's view of a warehouse that holds one fixture. Tables go by their bare names. Another
 * run that needs the same warehouse waits until this is closed.
 */
public final class Session implements Closeable {
  private static final Pattern CONTENT_FILE = Pattern.compile("[^._].*\\.(parquet|orc|puffin|bin)");
  private static final String DELTA_LOG_TASKS = "spark.databricks.delta.snapshotPartitions";

  private final SparkSession spark;
  private final Engine engine;
  private final Workspace workspace;
  private final Path warehouse;
  private final FileChannel lock;
  private final Sources sources;
  private final Map<String, TableApi> apis = new HashMap<>();
  private long nanosOnSources;

  /** Empties the warehouse. A new Spark session has new catalogs, so nothing stays cached. */
  private Session(SparkSession root, Engine engine, Workspace workspace, Fixture fixture)
      throws IOException {
    this.spark = root.newSession();
    this.engine = engine;
    this.workspace = workspace;
    this.warehouse = Files.createDirectories(workspace.warehouse(fixture)).toRealPath();
    this.lock = FileChannel.open(warehouse.resolve(".lock"), CREATE, WRITE);
    this.sources = new Sources(spark, workspace);
    lock.lock();
    Folders.delete(tables());
    Files.createDirectories(tables());
    SparkSession.setActiveSession(spark);
    engine.catalogSettings(warehouse).forEach(spark.conf()::set);
    if (engine.hasFileCatalog()) {
      spark.sql("USE bench.db");
    } else {
      spark.sql("CREATE DATABASE db LOCATION '%s'".formatted(tables()));
      spark.sql("USE db");
    }
  }

  /** Starts Spark with default settings, except that every engine writes zstd at level 3. */
  public static SparkSession startSpark(Engine engine, Workspace workspace) {
    return SparkSession.builder()
        .master("local[*]")
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.extensions", engine.extensions())
        .config("spark.sql.warehouse.dir", workspace.root().resolve("spark-warehouse").toString())
        .config("spark.sql.parquet.compression.codec", "zstd")
        // So that CREATE TABLE needs no USING clause.
        .config("spark.sql.legacy.createHiveTableByDefault", false)
        .config("spark.sql.sources.default", engine.provider())
        // So that one query can check the rows of any table.
        .config("spark.sql.legacy.allowHashOnMapType", true)
        .getOrCreate();
  }

  /** Builds a fixture, unless it is kept already, and returns the folder that keeps it. */
  public static Path prepare(SparkSession root, Engine engine, Workspace workspace, Fixture fixture)
      throws IOException {
    Path kept = workspace.fixtures(engine.writer()).resolve(fixture.name());
    if (Files.exists(kept)) {
      return kept;
    }
    if (engine.writer() != engine) {
      throw new IOException(
          "Fixture %s is missing: run this workload with --engines %s first"
              .formatted(fixture.name(), engine.writer().id()));
    }
    Fixture base = fixture.base();
    try (Session session =
        base == null
            ? new Session(root, engine, workspace, fixture)
            : open(root, engine, workspace, base)) {
      // Another run may have built it while this one waited for the warehouse.
      if (!Files.exists(kept)) {
        session.runUntimed(fixture.build());
        Path partial = kept.resolveSibling(fixture.name() + ".partial");
        Folders.mirror(session.tables(), partial);
        Files.move(partial, kept);
      }
    }
    return kept;
  }

  /** Puts the warehouse in the fixture's state. */
  public static Session open(SparkSession root, Engine engine, Workspace workspace, Fixture fixture)
      throws IOException {
    Path kept = prepare(root, engine, workspace, fixture);
    Session session = new Session(root, engine, workspace, fixture);
    try {
      Folders.mirror(kept, session.tables());
      for (Path table : Folders.children(session.tables())) {
        session.attach(table);
      }
      return session;
    } catch (IOException | AnalysisException | RuntimeException e) {
      session.close();
      throw new IOException("Cannot load the fixture " + fixture.name(), e);
    }
  }

  /** Loads a table, as any earlier statement of a long-lived session would have. */
  private void attach(Path table) throws AnalysisException {
    String name = table.getFileName().toString();
    if (engine.hasFileCatalog()) {
      spark.table(name);
      return;
    }
    spark.catalog().createTable(name, table.toString(), engine.provider());
    if (engine == Engine.PARQUET
        && spark.catalog().listColumns(name).collectAsList().stream()
            .anyMatch(Column::isPartition)) {
      spark.catalog().recoverPartitions(name);
    }
    spark.table(name).inputFiles();
  }

  /** Runs a step without the 50 tasks that Delta Lake would spend on each version of a table. */
  public List<String> runUntimed(Step step) throws IOException {
    conf().set(DELTA_LOG_TASKS, 1);
    try {
      return step.run(this);
    } finally {
      conf().unset(DELTA_LOG_TASKS);
    }
  }

  public Dataset<Row> sql(String sql) {
    long start = System.nanoTime();
    String resolved = sources.resolve(sql);
    nanosOnSources += System.nanoTime() - start;
    return spark.sql(resolved);
  }

  /** Lets SQL say {@code source.NAME} for the result of a query, which all engines share. */
  public void defineSource(String name, String sql) {
    long start = System.nanoTime();
    sources.define(name, sql);
    nanosOnSources += System.nanoTime() - start;
  }

  /** The Parquet files of a source that a statement has named. */
  public Path sourceFolder(String name) {
    return workspace.source(name);
  }

  /** A clock that stands still while source data is generated or listed. */
  public double seconds() {
    return (System.nanoTime() - nanosOnSources) / 1e9;
  }

  /** A table through the engine's Java API. It stays loaded as long as this session. */
  public TableApi api(String table) {
    return apis.computeIfAbsent(
        table,
        name -> engine.isSerac() ? new SeracApi(warehouse, name) : new IcebergApi(folder(name)));
  }

  public RuntimeConfig conf() {
    return spark.conf();
  }

  public Engine engine() {
    return engine;
  }

  public double scale() {
    return workspace.scale();
  }

  /** A number of rows or files, given for scale 1, at this scale. */
  public long scaled(long count) {
    return Math.max(1, Math.round(count * scale()));
  }

  /** A number of snapshots at this scale. Metadata grows with its square, so this takes a root. */
  public long scaledHistory(long snapshots) {
    return Math.max(1, Math.round(snapshots * Math.sqrt(scale())));
  }

  public Path folder(String table) {
    return tables().resolve(table);
  }

  /** The data and delete files of all tables. */
  public Set<Path> contentFiles() throws IOException {
    return Folders.walk(tables()).stream()
        .filter(path -> CONTENT_FILE.matcher(path.getFileName().toString()).matches())
        .filter(path -> !path.toString().contains("_delta_log"))
        .collect(Collectors.toSet());
  }

  /** Forgets the tables, in Spark's own catalog and in the caches of the JVM. */
  @Override
  public void close() throws IOException {
    try (lock) {
      spark.sessionState().catalog().reset();
      if (engine == Engine.DELTA) {
        DeltaLog.clearCache();
      } else if (engine.isSerac()) {
        SeracApi.clearCache();
      }
      Folders.delete(tables());
    }
  }

  /** The one namespace, with a folder for each table. */
  private Path tables() {
    return warehouse.resolve("db");
  }
}

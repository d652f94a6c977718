package dev.serac.it.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.SparkTest;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;

/** Serac or Apache Iceberg, with its own extensions and catalog, and one table to work on. */
final class Engine extends SparkTest {
  private static final AtomicReference<Runnable> RIVAL = new AtomicReference<>();

  final SparkSession session;
  final String catalog;
  final String table;

  private Engine(SparkSession parent, String catalog) {
    this.session = parent;
    this.catalog = catalog;
    this.table = catalog + ".db." + newName();
  }

  static Engine serac() {
    return new Engine(spark, "serac");
  }

  static Engine apache() {
    return new Engine(apacheSession(), "apache");
  }

  /** Runs statements, in which $t is the table and $c its catalog, and gives the last result. */
  List<List<Object>> run(String... statements) {
    List<List<Object>> result = List.of();
    for (String statement : statements) {
      result = rows(query(statement));
    }
    return result;
  }

  Dataset<Row> query(String text) {
    return session.sql(text.replace("$t", table).replace("$c", catalog));
  }

  /** Runs statements through Serac, to give both engines the same start. */
  Engine given(String... statements) {
    for (String statement : statements) {
      sql(statement.replace("$t", table.replaceFirst("^\\w+", "serac")).replace("$c", "serac"));
    }
    return this;
  }

  Path folder() {
    return folder(table);
  }

  /** The table in Apache Iceberg's Java API. */
  Table api() {
    return new HadoopTables(spark.sparkContext().hadoopConfiguration()).load(folder().toString());
  }

  /** Writes a query's rows as Spark's own files, and adds them to the table. */
  List<List<Object>> addFiles(String format, String query) {
    String source = newFolder().toString();
    query(query).coalesce(1).write().format(format).save(source);
    return run("CALL $c.system.add_files('$t', '`%s`.`%s`')".formatted(format, source));
  }

  /** Runs a statement whose first call of {@code pause(x)} waits for another one to commit. */
  void race(String statement, String meanwhile) {
    RIVAL.set(() -> run(meanwhile));
    UDF1<Long, Long> pause =
        value -> {
          Runnable rival = RIVAL.getAndSet(null);
          if (rival != null) {
            CompletableFuture.runAsync(
                    rival, work -> new Thread(null, work, "rival", 0, false).start())
                .get();
          }
          return value;
        };
    session.udf().register("pause", pause, DataTypes.LongType);
    try {
      run(statement);
    } finally {
      assertThat(RIVAL.getAndSet(null)).as("a rival that never ran").isNull();
    }
  }

  /** Runs a stream until it has caught up. */
  void stream(Dataset<Row> source, String sink, Path checkpoint) throws Exception {
    source
        .writeStream()
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", checkpoint.toString())
        .toTable(sink)
        .awaitTermination();
  }

  Path scratch() {
    return newFolder();
  }
}

package dev.serac.bench.memory;

import java.io.IOException;
import java.util.Locale;
import org.apache.spark.sql.execution.QueryExecution;

/** A statement whose memory matters. Each checks its answer. */
enum Trial {
  /** Plans a look-up by column bounds, on the driver. */
  PLAN,
  /** Plans the same look-up on executors. */
  PLAN_ON_EXECUTORS,
  /** Plans a scan of every file, and cuts it into tasks. */
  PLAN_ALL,
  /** One task writes 1,000 rows to each partition, in turn and so in no useful order. */
  WRITE,
  /** Eight tasks sum as many rows as one file has equality deletes, which remove half of them. */
  DELETES;

  private static final int ROWS_PER_PARTITION = 1000;

  /** Builds the table, and returns the statement. */
  Runnable prepare(Lake lake, int size) throws IOException {
    return switch (this) {
      case PLAN -> plan(lake, size, "local", "c0 = 5", size / Lake.DISTINCT_FILES);
      case PLAN_ON_EXECUTORS ->
          plan(lake, size, "distributed", "c0 = 5", size / Lake.DISTINCT_FILES);
      case PLAN_ALL -> plan(lake, size, "local", "true", size);
      case WRITE -> write(lake, size);
      case DELETES -> deletes(lake, size);
    };
  }

  private static Runnable plan(Lake lake, int files, String mode, String condition, long planned)
      throws IOException {
    lake.createFiles(files);
    lake.sql("ALTER TABLE %s SET TBLPROPERTIES ('read.data-planning-mode' = '" + mode + "')");
    return () -> {
      QueryExecution query = lake.sql("SELECT * FROM %s WHERE " + condition).queryExecution();
      query.toRdd().getNumPartitions();
      long rows = query.optimizedPlan().collectLeaves().head().stats().rowCount().get().longValue();
      expect(planned, rows / Lake.ROWS_PER_FILE);
    };
  }

  private static Runnable write(Lake lake, int partitions) {
    lake.sql(
        """
        CREATE TABLE %s (p BIGINT, id BIGINT, price DOUBLE, note STRING) USING serac
        PARTITIONED BY (p) TBLPROPERTIES ('write.distribution-mode' = 'none')""");
    String rows =
        String.format(
            Locale.ROOT,
            "SELECT mod(id, %d), id, rand(1), repeat(hex(xxhash64(id)), 6) FROM range(0, %d, 1, 1)",
            partitions,
            (long) partitions * ROWS_PER_PARTITION);
    return () -> {
      lake.sql("INSERT INTO %s " + rows);
      expect(partitions, lake.sql("SELECT * FROM %s.files").count());
    };
  }

  private static Runnable deletes(Lake lake, int count) {
    lake.sql("CREATE TABLE %s USING serac AS SELECT id FROM range(0, " + count + ", 1, 8)");
    lake.sql("ALTER TABLE %s SET TBLPROPERTIES ('read.split.target-size' = '4194304')");
    lake.deleteEvenIds(count);
    long odd = count / 2;
    return () -> expect(odd * odd, lake.sql("SELECT sum(id) FROM %s").head().getLong(0));
  }

  private static void expect(long expected, long found) {
    if (found != expected) {
      throw new IllegalStateException("Expected " + expected + ", but found " + found);
    }
  }
}

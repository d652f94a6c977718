package dev.serac.it.write;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.SparkTest;
import dev.serac.it.WatchedCatalog;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.streaming.Trigger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each job of a statement fails, and is cancelled, once all its tasks but one have finished. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailedJobTest extends SparkTest {
  private static final String DRIVER_WORK = "spark.sql.iceberg.driver-work-bytes";

  private final Map<Integer, Semaphore> endedTasks = new ConcurrentHashMap<>();
  private final SparkListener listener =
      new SparkListener() {
        @Override
        public void onTaskEnd(SparkListenerTaskEnd task) {
          endedTasks(task.stageId()).release();
        }
      };

  private final String table =
      WatchedCatalog.nameOf(
          createTable(
              "id BIGINT, part BIGINT",
              "PARTITIONED BY (part) TBLPROPERTIES ('write.distribution-mode' = 'none', 'read.split.target-size' = 1000,",
              "'write.delete.mode' = 'merge-on-read', 'commit.manifest.target-size-bytes' = 4000)"));

  @BeforeEach
  void fill() {
    sql("INSERT INTO %s SELECT id, id %% 2 FROM range(0, 40, 1, 2)", table);
    spark.conf().set(DRIVER_WORK, 0);
    spark.sparkContext().addSparkListener(listener);
  }

  @AfterEach
  void restoreSession() {
    spark.sparkContext().removeSparkListener(listener);
    spark.conf().unset(DRIVER_WORK);
  }

  @Test
  void anOverwriteThatKeepsSomeRows() {
    assertEachJobLeavesNothing(
        2,
        () ->
            sql("SELECT id, id % 2 AS part FROM range(0, 30, 1, 2)")
                .writeTo(table)
                .overwrite(expr("id < 30")));
  }

  /** Its jobs store the source, write the new rows, join small files, and remove the old rows. */
  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void aMerge(String mode) {
    sql("ALTER TABLE %s SET TBLPROPERTIES ('write.merge.mode' = '%s')", table, mode);
    assertEachJobLeavesNothing(
        4,
        () ->
            sql(
                """
                MERGE INTO %s t USING (SELECT id, 2 + id %% 3 AS part FROM range(10, 30, 1, 2)) s
                ON t.id = s.id WHEN MATCHED THEN UPDATE SET *""",
                table));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rewrite_data_files            | , options => map("rewrite-all", "true")
          rewrite_data_files            | , options => map("rewrite-all", "true"), sort_order => "id DESC"
          rewrite_position_delete_files | , options => map("rewrite-all", "true")
          rewrite_manifests             | , spec_id => 0
          """)
  void aRewrite(String procedure, String arguments) {
    sql("DELETE FROM %s WHERE id %% 3 = 0", table);
    sql("INSERT INTO %s VALUES (50, 0), (51, 1)", table);
    assertEachJobLeavesNothing(
        1, () -> sql("CALL watched.system.%s('%s' %s)", procedure, table, arguments));
  }

  @Test
  void aStream() {
    String source = createTable("id BIGINT, part BIGINT");
    sql("INSERT INTO %s SELECT * FROM %s", source, table);
    String checkpoint = newFolder().toString();
    assertEachJobLeavesNothing(
        1,
        () ->
            spark
                .readStream()
                .table(source)
                .repartition(2)
                .writeStream()
                .trigger(Trigger.AvailableNow())
                .option("checkpointLocation", checkpoint)
                .toTable(table)
                .awaitTermination());
    assertThat(scalar("SELECT count(*) FROM %s", table)).isEqualTo(80L);
  }

  /** Takes the number of the statement's jobs that write files. In the end it is let through. */
  private void assertEachJobLeavesNothing(int jobs, ThrowingCallable statement) {
    List<File> before = files();
    for (int job = 0; job < jobs; job++) {
      for (boolean cancels : List.of(false, true)) {
        Mishap mishap = new Mishap(job, cancels);
        assertThat(WatchedCatalog.failureOf(statement, mishap))
            .as("job %d", job)
            .hasStackTraceContaining(cancels ? "cancelled" : "the disk is on fire");
        endedTasks(mishap.stages.get(job)).acquireUninterruptibly();
        assertThat(files()).as("job %d, cancelled: %s", job, cancels).isEqualTo(before);
      }
    }
    assertThat(WatchedCatalog.failureOf(statement, new Mishap(jobs, false))).isNull();
    assertSound(table);
  }

  private List<File> files() {
    return FileUtils.listFiles(folder(table).toFile(), null, true).stream().sorted().toList();
  }

  private Semaphore endedTasks(int stage) {
    return endedTasks.computeIfAbsent(stage, absent -> new Semaphore(0));
  }

  /** Holds the first task that writes in one job until the others have ended. */
  private final class Mishap implements Consumer<String> {
    private final List<Integer> stages = new ArrayList<>();
    private final int job;
    private final boolean cancels;

    Mishap(int job, boolean cancels) {
      this.job = job;
      this.cancels = cancels;
    }

    @Override
    public void accept(String method) {
      TaskContext task = TaskContext.get();
      if (task == null || !Set.of("create", "write").contains(method) || !strikes(task.stageId())) {
        return;
      }
      endedTasks(task.stageId()).acquireUninterruptibly(task.numPartitions() - 1);
      if (!cancels) {
        throw new IllegalStateException("the disk is on fire");
      }
      // The task then goes on to complete its file, which nobody will hear of.
      spark.sparkContext().cancelStage(task.stageId());
      while (!task.isInterrupted()) {
        Thread.yield();
      }
    }

    private synchronized boolean strikes(int stage) {
      return !stages.contains(stage) && stages.add(stage) && stages.size() == job + 1;
    }
  }
}

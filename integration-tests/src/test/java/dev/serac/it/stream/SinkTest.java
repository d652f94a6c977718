package dev.serac.it.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.WatchedCatalog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class SinkTest extends StreamTest {
  private static final Set<String> CHANGES =
      Set.of("create", "write", "publish", "overwrite", "delete", "deleteAfter");

  private final String source = createTable("id BIGINT");
  private final Dataset<Row> stream = spark.readStream().table(source);
  private final Path checkpoint = newFolder();

  private void copyTo(String table, Path from) throws Exception {
    finish(writer(stream, from).toTable(table));
  }

  @Test
  void aDriverThatDiesAtAnyStepLeavesEachRowOnce() throws Exception {
    String target =
        createTable("id BIGINT", "TBLPROPERTIES ('commit.status-check.num-retries' = 0)");
    String mortal = WatchedCatalog.nameOf(target);
    int step = 0;
    for (boolean died = true; died; step++) {
      insert(source, step, step + 1);
      AtomicInteger changesLeft = new AtomicInteger(step);
      Throwable failure =
          WatchedCatalog.failureOf(
              () -> copyTo(mortal, checkpoint),
              method -> {
                if (CHANGES.contains(method) && changesLeft.decrementAndGet() < 0) {
                  throw new IllegalStateException("killed");
                }
              });
      died = changesLeft.get() < 0;
      if (failure == null) {
        forgetCommit(checkpoint, step);
      }
      copyTo(mortal, checkpoint);
      assertThat(ids(target)).hasSize(step + 1).isEqualTo(ids(source));
    }
    // A data file, a manifest, a manifest list, the metadata, and a run that lives.
    assertThat(step).isGreaterThanOrEqualTo(5);
    assertSound(target);
  }

  @Test
  void aSecondDriverAddsNothingToABranchAfterExpiry() throws Exception {
    String target = createTable("id BIGINT");
    String branch = target + ".branch_live";
    insert(source, 0, 1);
    finish(writer(stream, checkpoint).option("branch", "live").toTable(target));
    Path twin = newFolder();
    FileUtils.copyDirectory(checkpoint.toFile(), twin.toFile());
    insert(source, 1, 2);
    copyTo(branch, checkpoint);
    insert(branch, 9, 10);
    expire(target);
    assertThat(column("SELECT summary['spark.sql.streaming.epochId'] FROM %s.snapshots", target))
        .containsOnlyNulls();

    copyTo(branch, twin);
    assertThat(ids(branch)).containsExactly(0L, 1L, 9L);
    assertThat(ids(target)).isEmpty();
    try (var files = Files.list(folder(target).resolve("data"))) {
      assertThat(files).hasSize(3);
    }
  }

  @Test
  void eitherLibrarySkipsTheEpochThatTheOtherCommitted() throws Exception {
    String target = createTable("id BIGINT");
    List<String> names = List.of(apache(target), target);
    for (int epoch = 0; epoch < 2; epoch++) {
      insert(source, epoch, epoch + 1);
      copyTo(names.get(epoch), checkpoint);
      forgetCommit(checkpoint, epoch);
      copyTo(names.get(1 - epoch), checkpoint);
    }
    assertThat(ids(target)).containsExactly(0L, 1L);
  }

  @Test
  void completeModeReplacesTheTableEvenWhenStartedWithAPath() throws Exception {
    String target = createTable("id BIGINT, count BIGINT", "PARTITIONED BY (bucket(2, id))");
    for (int run = 1; run <= 2; run++) {
      insert(source, 0, run);
      finish(
          writer(stream.groupBy("id").count(), checkpoint)
              .outputMode("complete")
              .format("serac")
              .start(target));
    }
    assertThat(rows("SELECT * FROM %s", target))
        .containsExactlyInAnyOrder(row(0L, 2L), row(1L, 1L));
  }

  @Test
  void mergesTheSchemaOfAStreamIntoAPartitionedSortedTable() throws Exception {
    String target = createTable("id BIGINT", "PARTITIONED BY (bucket(2, id))");
    sql("ALTER TABLE %s WRITE ORDERED BY id", target);
    insert(source, 0, 2);
    Dataset<Row> wider =
        spark
            .readStream()
            .option("streaming-max-files-per-micro-batch", 1)
            .table(source)
            .selectExpr("id * 2 AS twice", "id");
    finish(writer(wider, checkpoint).option("mergeSchema", true).toTable(target));
    assertThat(rows("SELECT * FROM %s", target))
        .containsExactlyInAnyOrder(row(0L, 0L), row(1L, 2L));
  }
}

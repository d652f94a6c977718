package dev.serac.it.solo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.junit.jupiter.api.Test;

/** Without Apache Iceberg's jar, the provider name {@code iceberg} is Serac's. */
class IcebergProviderTest extends SparkTest {
  @Test
  void readsAndWritesByName() {
    String table = newTable();
    sql("CREATE TABLE %s (id BIGINT) USING iceberg", table);
    spark.range(2).write().format("iceberg").mode("append").save(table);

    Dataset<Row> read = spark.read().format("iceberg").load(table);

    assertScannedBySerac(read);
    assertThat(rows(read)).containsExactlyInAnyOrder(row(0L), row(1L));
  }

  @Test
  void createsWritesAndReadsByPath() {
    String path = newFolder().resolve("with space#1").toString();
    sql("SELECT 1 AS id, 'a' AS p").write().format("iceberg").partitionBy("p").save(path);
    sql("SELECT 2 AS id, 'b' AS p").write().format("iceberg").mode("append").save(path);

    assertThat(rows(spark.read().format("iceberg").load(path)))
        .containsExactlyInAnyOrder(row(1, "a"), row(2, "b"));
    assertThatThrownBy(() -> spark.range(1).write().format("iceberg").save(path))
        .hasMessageContaining("TABLE_OR_VIEW_ALREADY_EXISTS");
  }

  @Test
  void anAppendOrOverwriteOfANewPathCreatesItsTable() {
    for (String mode : List.of("append", "overwrite")) {
      String path = newFolder().toString();
      sql("SELECT 1Y AS id, array(2S) AS l").write().format("iceberg").mode(mode).save(path);
      sql("SELECT NULL AS id, array(3) AS l").write().format("iceberg").mode("append").save(path);

      assertThat(rows(spark.read().format("iceberg").load(path)))
          .containsExactlyInAnyOrder(row(1, List.of(2)), row(null, List.of(3)));
    }
  }

  @Test
  void aPathHasNoTableUntilAWriteSucceeds() {
    String path = newFolder().toString();
    var failing =
        sql("SELECT string(raise_error('boom' || id)) AS id FROM range(1)")
            .write()
            .format("iceberg")
            .mode("overwrite");

    assertThatThrownBy(() -> failing.save(path)).hasMessageContaining("boom");
    assertThatThrownBy(() -> failing.partitionBy("id").save(path))
        .hasMessageContaining("Leave the mode out");
    for (var reader : List.of(spark.read(), spark.read().option("tag", "t"))) {
      assertThatThrownBy(() -> reader.format("iceberg").load(path))
          .isInstanceOf(NoSuchTableException.class)
          .hasMessageContaining(path);
    }
  }
}

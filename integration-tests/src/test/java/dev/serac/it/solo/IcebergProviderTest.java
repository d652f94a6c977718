package dev.serac.it.solo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.it.SparkTest;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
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
}

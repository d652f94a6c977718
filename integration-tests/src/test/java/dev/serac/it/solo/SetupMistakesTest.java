package dev.serac.it.solo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.SeracException;
import dev.serac.it.SparkTest;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What new users get wrong, on a Spark that has neither hadoop-aws nor the AWS SDK. */
class SetupMistakesTest extends SparkTest {
  @ParameterizedTest
  @CsvSource({
    "SeracCatalog,        hadoop, '',             warehouse is not set",
    "SeracCatalog,        file,   warehouse,      'one of [hadoop, rest'",
    "SeracCatalog,        hadoop, ~/warehouse,    Give the full path",
    "SeracCatalog,        hadoop, $PWD/warehouse, Give the full path",
    "SeracCatalog,        hadoop, file://tmp/x,   three slashes",
    "SeracCatalog,        hadoop, s3://bucket,    hadoop-aws",
    "SeracCatalog,        hadoop, s3a://bucket,   hadoop-aws",
    "SeracSessionCatalog, hadoop, warehouse,      dev.serac.spark.SeracCatalog"
  })
  void aWrongCatalogGivesItsRemedy(
      String catalogClass, String type, String warehouse, String remedy) {
    String name = newName();
    String key = "spark.sql.catalog." + name;
    withConf(
        Map.of(
            key,
            "dev.serac.spark." + catalogClass,
            key + ".type",
            type,
            key + ".warehouse",
            warehouse),
        () ->
            assertThatThrownBy(() -> sql("CREATE TABLE %s.db.t (id INT) USING iceberg", name))
                .isInstanceOf(SeracException.class)
                .hasMessageContaining(remedy));
  }

  @Test
  void sparksOwnCatalogRecordsNoIcebergTable() {
    String name = newName();
    assertThatThrownBy(() -> sql("CREATE TABLE %s (id INT) USING ICEBERG", name))
        .hasMessageContainingAll(name, "SeracSessionCatalog");
    assertThatThrownBy(() -> spark.range(1).write().format("iceberg").saveAsTable(name))
        .hasMessageContainingAll(name, "SeracSessionCatalog");
    assertThat(spark.catalog().tableExists(name)).isFalse();
  }
}

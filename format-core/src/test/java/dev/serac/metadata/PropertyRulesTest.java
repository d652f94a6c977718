package dev.serac.metadata;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.settings.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertyRulesTest {
  private static final Schema SCHEMA = Schema.of(Field.optional(1, "id", Primitive.LONG));

  private static void check(String key, String value) {
    PropertyRules.check(new Settings(Map.of(key, value)), SCHEMA);
  }

  @ParameterizedTest
  @CsvSource({
    "write.parquet.compression-codec, ' ZSTD ', zip",
    "write.delete.orc.compression-codec, Zlib, gzip",
    "write.avro.compression-codec, gzip, lz4",
    "write.merge.mode, MERGE_ON_READ, merge",
    "write.target-file-size-bytes, 1, 128MB",
    "write.parquet.page-size-bytes, 2147483647, 2147483648",
    "write.parquet.bloom-filter-fpp.column.id, 0.01, 1.5",
    "write.metadata.metrics.column.ID, Truncate(8), truncate(0)",
    "commit.retry.num-retries, 0, -1",
    "write.wap.enabled, TRUE, yes",
    "schema.name-mapping.default, [], names"
  })
  void aBadValueIsRefusedAndNamed(String key, String good, String bad) {
    check(key, good);
    assertThatThrownBy(() -> check(key, bad)).hasMessageContaining("'" + bad + "'");
  }

  @Test
  void statisticsCanBeSetOnlyForAColumnThatExists() {
    assertThatThrownBy(() -> check("write.metadata.metrics.column.typo", "full"))
        .hasMessageContainingAll("typo", "[id]");
  }
}

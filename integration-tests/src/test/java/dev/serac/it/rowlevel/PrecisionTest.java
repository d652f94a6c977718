package dev.serac.it.rowlevel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.data.write.DataWriter;
import dev.serac.data.write.WriteBudget;
import dev.serac.data.write.WriteSpec;
import dev.serac.it.SparkTest;
import dev.serac.metadata.TableDefinition;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.Values;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import dev.serac.vector.Batch;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Nanoseconds, which Spark cannot hold, under row-level changes. */
class PrecisionTest extends SparkTest {
  private static String withNanoseconds(long... values) {
    Catalog catalog =
        new FileCatalog("files", WAREHOUSE.toString(), new LocalStorage(), Settings.EMPTY);
    Schema schema =
        Schema.of(
            Field.required(1, "id", Primitive.INT),
            Field.optional(2, "at", Primitive.TIMESTAMPTZ_NS));
    Table table =
        catalog.create(
            TableName.of("db", newName()),
            TableDefinition.of(schema).withProperties(Map.of("format-version", "3")));
    WriteSpec write = WriteSpec.of(table.metadata(), table.storage());
    try (DataWriter writer = DataWriter.fanOut(write, WriteBudget.of(write))) {
      for (int id = 0; id < values.length; id++) {
        writer.write(Batch.of(schema.struct(), List.of(List.of(id, values[id]))));
      }
      Committer.commit(table, Operation.append(writer.finish()).build());
    }
    return "serac." + table.name();
  }

  @Test
  void copiedRowsKeepEveryDigitAndUpdatesThatWouldNotAreRefused() {
    String table = withNanoseconds(1_001, 2_000, 3_003, 4_004);
    assertThatThrownBy(() -> sql("UPDATE %s SET id = 9 WHERE id = 0", table))
        .hasMessageContaining("lose precision in column at");

    sql("UPDATE %s SET id = 9 WHERE id = 1", table);
    sql("UPDATE %s SET at = timestamp_micros(3) WHERE id = 2", table);
    sql("DELETE FROM %s WHERE at > timestamp_micros(3)", table);
    assertThat(rows("SELECT id, unix_micros(at) FROM %s WHERE at <= timestamp_micros(3)", table))
        .containsExactlyInAnyOrder(row(0, 1L), row(9, 2L), row(2, 3L));
    assertThat(column("SELECT lower_bounds[2] FROM %s.files", table))
        .containsExactly(ByteBuffer.wrap(Values.toBinary(1_001L).toArray()));
  }
}

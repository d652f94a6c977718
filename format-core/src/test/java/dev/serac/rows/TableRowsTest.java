package dev.serac.rows;

import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.metadata.Changes;
import dev.serac.metadata.TableDefinition;
import dev.serac.partition.Temporal;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableRowsTest {
  @TempDir Path warehouse;

  private Catalog catalog() {
    Settings settings = new Settings(Map.of("type", "hadoop", "warehouse", warehouse.toString()));
    return Catalogs.open("local", settings, new Configuration());
  }

  /** The steps of docs/java-api.md. */
  @Test
  void createsAppendsEvolvesAndReads() {
    Schema schema =
        Schema.of(
            Field.required(1, "id", Primitive.LONG),
            Field.optional(2, "ts", Primitive.TIMESTAMPTZ),
            Field.optional(3, "level", Primitive.STRING));
    Table table =
        catalog()
            .create(
                TableName.of("db", "events"),
                TableDefinition.of(schema).partitionedBy(Temporal.DAY, "ts"));
    Instant monday = Instant.parse("2026-07-13T10:00:00Z");
    Instant tuesday = Instant.parse("2026-07-14T10:00:00Z");
    table =
        TableRows.append(
            table,
            List.of(
                List.of(1, monday, "info"),
                List.of(2, tuesday, "warn"),
                List.of(3, tuesday, "info")));

    assertThat(TableRows.read(table, Term.of(schema, "level").equal("warn")))
        .containsExactly(List.of(2L, tuesday, "warn"));

    table =
        Committer.alter(
            table,
            now ->
                Changes.schema(
                    now, edit -> edit.add(List.of(), Field.optional(0, "host", Primitive.STRING))));
    Operation expire =
        Operation.deleteWhere(Term.of(schema, "ts").atLeast(Instant.parse("2026-07-14T00:00:00Z")))
            .build();
    table = Committer.commit(table, expire).table();
    assertThat(TableRows.read(table, Truth.TRUE))
        .containsExactly(Arrays.asList(1L, monday, "info", null));
  }

  @Test
  void everydayValuesComeBackAndBadOnesAreRefused() {
    Schema schema =
        Schema.of(
            Field.required(1, "price", new DecimalType(4, 2)),
            Field.optional(2, "days", ListType.of(5, Primitive.DATE, false)),
            Field.optional(3, "ids", MapType.of(6, Primitive.STRING, 7, Primitive.UUID, true)),
            Field.optional(
                4,
                "at",
                StructType.of(
                    Field.optional(8, "time", Primitive.TIME),
                    Field.optional(9, "local", Primitive.TIMESTAMP))));
    List<Object> row =
        List.of(
            new BigDecimal("-12.50"),
            Arrays.asList(LocalDate.of(1969, 12, 31), null),
            Map.of("é", new UUID(-1, 1)),
            List.of(LocalTime.of(1, 2, 3, 4000), LocalDateTime.of(1900, 1, 1, 0, 0, 0, 1000)));
    Table table =
        TableRows.append(
            catalog().stageCreate(TableName.of("t"), TableDefinition.of(schema)), List.of(row));

    for (Object price : Arrays.asList(null, 100, "cheap")) {
      assertFails(
          INVALID_INPUT,
          () -> TableRows.append(table, List.of(Arrays.asList(price, null, null, null))));
    }
    assertFails(INVALID_INPUT, () -> TableRows.append(table, List.of(List.of(1))));
    assertThat(TableRows.read(table.refresh(), Truth.TRUE)).containsExactly(row);
  }
}

package dev.serac.it.rowlevel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.RandomData;
import dev.serac.it.SparkTest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded sequences of statements, made by either engine, against a map in memory. */
class ModelTest extends SparkTest {
  private static final int STEPS = Integer.getInteger("serac.test.steps", 16);

  private record Item(long id, Integer part, long amount) {}

  private record Condition(String sql, Predicate<Item> test) {}

  private final Map<Long, Item> model = new TreeMap<>();
  private final Map<Object, Object> rowIds = new HashMap<>();
  private final List<String> unusedPartitions =
      new ArrayList<>(List.of("part", "bucket(2, id)", "truncate(16, id)"));
  private RandomData data;
  private String table;
  private int formatVersion;
  private String amount = "amount";
  private long nextId;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void randomStatementsEqualTheModel(int version) {
    data = new RandomData(Long.getLong("serac.test.seed", 40) + version);
    formatVersion = version;
    table =
        createTable(
            "id BIGINT, part INT, amount INT", "TBLPROPERTIES ('format-version'=" + version + ")");
    insert();
    for (int step = 0; step < STEPS; step++) {
      if (data.oneIn(2)) {
        evolve(step);
      }
      data.pick(
              List.<Runnable>of(this::insert, this::delete, this::update, this::merge, this::merge))
          .run();

      List<List<Object>> expected =
          model.values().stream().map(item -> row(item.id, item.part, item.amount)).toList();
      String query = "SELECT id, part, BIGINT(" + amount + ") FROM %s";
      assertThat(rows(query, table))
          .as("step %d", step)
          .containsExactlyInAnyOrderElementsOf(expected);
      assertThat(rows(query, apache(table)))
          .as("step %d, read by Apache Iceberg", step)
          .containsExactlyInAnyOrderElementsOf(expected);
      if (formatVersion == 3) {
        checkLineage();
      }
    }
  }

  private void checkLineage() {
    List<List<Object>> lineage = rows("SELECT id, _row_id FROM %s", table);
    assertThat(lineage).extracting(row -> row.get(1)).doesNotContainNull().doesNotHaveDuplicates();
    lineage.forEach(
        row ->
            assertThat(rowIds.computeIfAbsent(row.get(0), id -> row.get(1))).isEqualTo(row.get(1)));
  }

  private void evolve(int step) {
    int choice = data.random().nextInt(6);
    if (choice == 0 && !unusedPartitions.isEmpty()) {
      sql(
          "ALTER TABLE %s ADD PARTITION FIELD %s",
          table, unusedPartitions.remove(data.random().nextInt(unusedPartitions.size())));
    } else if (choice == 1) {
      sql("ALTER TABLE %s RENAME COLUMN %s TO amount%d", table, amount, step);
      amount = "amount" + step;
      sql("ALTER TABLE %s ALTER COLUMN %s TYPE BIGINT", table, amount);
    } else if (choice == 2) {
      sql("ALTER TABLE %s WRITE %s", table, data.pick(List.of("ORDERED BY id DESC", "UNORDERED")));
    } else if (formatVersion > 1) {
      String mode = data.pick(List.of("copy-on-write", "merge-on-read", "merge-on-read"));
      sql(
          "ALTER TABLE %s SET TBLPROPERTIES ('write.delete.mode'='%2$s', 'write.update.mode'='%2$s', 'write.merge.mode'='%2$s')",
          table, mode);
    }
  }

  /** Apache Iceberg makes one change in four. */
  private void run(String statement) {
    if (data.oneIn(4)) {
      apacheSql(statement, apache(table));
    } else {
      sql(statement, table);
    }
  }

  private Item newItem() {
    return new Item(
        nextId++, data.oneIn(4) ? null : data.random().nextInt(3), data.random().nextInt(100));
  }

  private static String values(List<Item> items) {
    return items.stream()
        .map(item -> "(%dL, INT(%s), %d)".formatted(item.id, item.part, item.amount))
        .collect(Collectors.joining(", ", "VALUES ", ""));
  }

  private void insert() {
    List<Item> items = data.random().ints(20).mapToObj(unused -> newItem()).toList();
    run("INSERT INTO %s " + values(items));
    items.forEach(item -> model.put(item.id, item));
  }

  private Condition condition() {
    long id = data.random().nextLong(nextId);
    int part = data.random().nextInt(3);
    return data.pick(
        List.of(
            new Condition("id = " + id, item -> item.id == id),
            new Condition(
                "id BETWEEN %d AND %d".formatted(id, id + 6),
                item -> item.id >= id && item.id <= id + 6),
            new Condition("pmod(id, 7) = " + part, item -> item.id % 7 == part),
            new Condition("part = " + part, item -> item.part != null && item.part == part),
            new Condition(
                "part IS NULL AND " + amount + " < 50",
                item -> item.part == null && item.amount < 50),
            new Condition(
                "id IN (SELECT id * 5 FROM range(%d))".formatted(id + 1),
                item -> item.id % 5 == 0 && item.id / 5 <= id)));
  }

  private void delete() {
    Condition condition = condition();
    run("DELETE FROM %s WHERE " + condition.sql);
    model.values().removeIf(condition.test);
  }

  private void update() {
    Condition condition = condition();
    int part = data.random().nextInt(3);
    run(
        "UPDATE %s SET part = "
            + part
            + ", "
            + amount
            + " = "
            + amount
            + " + 1 WHERE "
            + condition.sql);
    model.replaceAll(
        (id, item) -> condition.test.test(item) ? new Item(id, part, item.amount + 1) : item);
  }

  private void merge() {
    List<Item> source = new ArrayList<>(List.of(newItem(), newItem()));
    model.keySet().stream()
        .filter(id -> data.oneIn(4))
        .forEach(id -> source.add(new Item(id, 1, data.random().nextInt(100))));
    boolean matched = !data.oneIn(4);
    boolean bySource = data.oneIn(3);
    run(
        "MERGE INTO %s t USING (SELECT * FROM "
            + values(source)
            + " AS v(id, part, "
            + amount
            + ")) s ON t.id = s.id"
            + (matched
                ? " WHEN MATCHED AND s."
                    + amount
                    + " < 30 THEN DELETE WHEN MATCHED THEN UPDATE SET *"
                : "")
            + " WHEN NOT MATCHED THEN INSERT *"
            + (bySource
                ? " WHEN NOT MATCHED BY SOURCE AND t." + amount + " > 80 THEN DELETE"
                : ""));
    if (bySource) {
      model
          .values()
          .removeIf(
              item -> item.amount > 80 && source.stream().noneMatch(other -> other.id == item.id));
    }
    for (Item item : source) {
      if (matched || !model.containsKey(item.id)) {
        model.compute(item.id, (id, old) -> old != null && item.amount < 30 ? null : item);
      }
    }
  }
}

package dev.serac.it.read;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.not;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.it.RandomData;
import dev.serac.it.SparkTest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** For random schemas, data, specs and filters, a table answers as Spark does on rows in memory. */
class DifferentialTest extends SparkTest {
  private static final int TABLES = Integer.getInteger("serac.test.tables", 14);

  private record Leaf(String name, DataType type) {}

  @Property(seed = "7", tries = 1, shrinking = ShrinkingMode.OFF)
  void tablesAnswerAsSparkDoesInMemory(@ForAll long seed) throws NoSuchTableException {
    for (int i = 0; i < TABLES; i++) {
      check(new RandomData(seed + i));
    }
  }

  private static void check(RandomData data) throws NoSuchTableException {
    StructType schema =
        new StructType()
            .add("id", DataTypes.IntegerType)
            .add("c0", data.pick(RandomData.PRIMITIVES));
    for (int i = 1; i < 5; i++) {
      schema = schema.add("c" + i, data.type(3));
    }
    List<Leaf> leaves = leaves("", schema).skip(1).toList();
    String table =
        createTable(
            schema.toDDL(),
            "TBLPROPERTIES ('format-version'=%d, 'write.parquet.page-row-limit'=3, 'write.distribution-mode'='none', 'write.format.default'='%s')"
                .formatted(
                    1 + data.random().nextInt(3),
                    data.pick(List.of("parquet", "parquet", "parquet", "orc", "avro"))));
    List<Row> all = new ArrayList<>();
    List<Leaf> partitioned = new ArrayList<>();
    for (int commit = 0; commit < 3; commit++) {
      Leaf leaf = data.pick(leaves);
      if (data.oneIn(2) && !partitioned.contains(leaf)) {
        partitioned.add(leaf);
        sql("ALTER TABLE %s ADD PARTITION FIELD %s", table, transform(data, leaf));
      }
      List<Row> added = randomRows(data, schema, all.size());
      spark.createDataFrame(added, schema).writeTo(table).append();
      all.addAll(added);
    }
    Dataset<Row> expected = spark.createDataFrame(all, schema);
    Dataset<Row> actual = spark.table(table);
    String description = schema.toDDL() + " by " + partitioned;

    assertScannedBySerac(actual);
    assertThat(rows(actual)).as(description).containsExactlyInAnyOrderElementsOf(rows(expected));
    for (int i = 0; i < 10; i++) {
      Column filter =
          filter(data, partitioned.isEmpty() || data.oneIn(2) ? leaves : partitioned, 2);
      Column other =
          col(data.oneIn(2) ? data.pick(leaves).name() : data.pick(List.of(schema.fieldNames())));
      assertThat(rows(actual.filter(filter).select(col("id"), other)))
          .as("%s on %s", filter, description)
          .containsExactlyInAnyOrderElementsOf(
              rows(expected.filter(filter).select(col("id"), other)));
    }
    // Which of the two zeros is the least depends on the order of the rows.
    Column value =
        schema.apply("c0").dataType().simpleString().matches("float|double")
            ? col("id")
            : col("c0");
    Column[] aggregates = {count(col("c0")), min(value), max(value)};
    assertThat(rows(actual.select(aggregates)))
        .as(description)
        .isEqualTo(rows(expected.select(aggregates)));
  }

  private static List<Row> randomRows(RandomData data, StructType schema, int firstId) {
    List<Row> rows = new ArrayList<>();
    for (int count = data.pick(List.of(1, 2, 4, 20)); rows.size() < count; ) {
      Object[] values =
          Arrays.stream(schema.fields()).map(field -> data.valueOrNull(field.dataType())).toArray();
      values[0] = firstId + rows.size();
      rows.add(RowFactory.create(values));
    }
    return rows;
  }

  private static Stream<Leaf> leaves(String prefix, StructType struct) {
    return Arrays.stream(struct.fields())
        .flatMap(
            (StructField field) ->
                field.dataType() instanceof StructType inner
                    ? leaves(prefix + field.name() + ".", inner)
                    : Stream.of(new Leaf(prefix + field.name(), field.dataType()))
                        .filter(leaf -> RandomData.PRIMITIVES.contains(leaf.type())));
  }

  private static String transform(RandomData data, Leaf leaf) {
    List<String> choices =
        switch (leaf.type() instanceof DecimalType ? "int" : leaf.type().simpleString()) {
          case "int", "bigint", "string", "binary" ->
              List.of("%s", "bucket(3, %s)", "truncate(2, %s)", "truncate(10, %s)");
          case "date" -> List.of("%s", "bucket(3, %s)", "years(%s)", "months(%s)", "days(%s)");
          case "timestamp", "timestamp_ntz" ->
              List.of("%s", "bucket(3, %s)", "years(%s)", "months(%s)", "days(%s)", "hours(%s)");
          default -> List.of("%s");
        };
    return data.pick(choices).formatted(leaf.name());
  }

  private static Column filter(RandomData data, List<Leaf> leaves, int depth) {
    return switch (depth == 0 ? -1 : data.random().nextInt(6)) {
      case 0 -> filter(data, leaves, depth - 1).and(filter(data, leaves, depth - 1));
      case 1 -> filter(data, leaves, depth - 1).or(filter(data, leaves, depth - 1));
      case 2 -> not(filter(data, leaves, depth - 1));
      default -> comparison(data, data.pick(leaves));
    };
  }

  private static Column comparison(RandomData data, Leaf leaf) {
    Column column = col(leaf.name());
    Column value = lit(data.value(leaf.type())).cast(leaf.type());
    return switch (data.random().nextInt(11)) {
      case 0 -> column.equalTo(value);
      case 1 -> column.notEqual(value);
      case 2 -> column.lt(value);
      case 3 -> column.leq(value);
      case 4 -> column.gt(value);
      case 5 -> value.leq(column);
      case 6 -> column.isNull();
      case 7 -> column.eqNullSafe(value);
      case 8 -> column.isin(value, lit(data.valueOrNull(leaf.type())).cast(leaf.type()));
      case 9 ->
          leaf.type().equals(DataTypes.StringType) ? column.startsWith(value) : column.isNotNull();
      default -> col("id").mod(3).equalTo(0);
    };
  }
}

package dev.serac.bench;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Date;
import java.time.LocalDate;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * The input that all engines share, as plain Parquet, generated on first use. SQL names it {@code
 * source.lineitem}, and so on for each TPC-H table, or {@code source.changes}.
 */
record Sources(SparkSession spark, Workspace workspace) {
  private static final Pattern REFERENCE = Pattern.compile("\\bsource\\.(\\w+)");

  /** One row of lineitem in a hundred, from all over the table. A tenth of them have new keys. */
  private static final String CHANGES =
      """
      SELECT IF(l_orderkey % 1000 = 1, -l_orderkey, l_orderkey) AS l_orderkey, l_partkey, l_suppkey,
        l_linenumber, l_quantity + 1 AS l_quantity, l_extendedprice, l_discount, l_tax,
        l_returnflag, l_linestatus, l_shipdate, l_commitdate, l_receiptdate, l_shipinstruct,
        l_shipmode, l_comment
      FROM source.lineitem WHERE l_orderkey % 100 = 1""";

  /** Returns the statement with each source replaced by a view of its files. */
  String resolve(String sql) {
    return REFERENCE.matcher(sql).replaceAll(reference -> view(reference.group(1)));
  }

  private String view(String name) {
    String view = "source_" + name;
    if (spark.sessionState().catalog().getRawTempView(view).isEmpty()) {
      Path folder = workspace.source(name);
      if (!Files.exists(folder.resolve("_SUCCESS"))) {
        Dataset<Row> rows = name.equals("changes") ? spark.sql(resolve(CHANGES)) : tpch(name);
        rows.write().mode(SaveMode.Overwrite).parquet(folder.toString());
      }
      spark.read().parquet(folder.toString()).createOrReplaceTempView(view);
    }
    return view;
  }

  private Dataset<Row> tpch(String name) {
    StructType schema = new StructType();
    for (TpchColumn<?> column : TpchTable.getTable(name).getColumns()) {
      schema = schema.add(column.getColumnName(), type(column));
    }
    double scale = workspace.scale();
    int parts = 2 * (int) Math.ceil(scale);
    FlatMapFunction<Long, Row> generate =
        part -> rows(TpchTable.getTable(name), scale, part.intValue(), parts).iterator();
    return spark.range(1, parts + 1, 1, parts).flatMap(generate, Encoders.row(schema));
  }

  private static <E extends TpchEntity> Iterable<Row> rows(
      TpchTable<E> table, double scale, int part, int parts) {
    List<TpchColumn<E>> columns = table.getColumns();
    return () ->
        StreamSupport.stream(table.createGenerator(scale, part, parts).spliterator(), false)
            .map(entity -> RowFactory.create(columns.stream().map(c -> value(c, entity)).toArray()))
            .iterator();
  }

  private static DataType type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataTypes.LongType;
      case INTEGER -> DataTypes.IntegerType;
      case DATE -> DataTypes.DateType;
      case DOUBLE -> DataTypes.DoubleType;
      case VARCHAR -> DataTypes.StringType;
    };
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> Date.valueOf(LocalDate.ofEpochDay(column.getDate(entity)));
      case DOUBLE -> column.getDouble(entity);
      case VARCHAR -> column.getString(entity);
    };
  }
}

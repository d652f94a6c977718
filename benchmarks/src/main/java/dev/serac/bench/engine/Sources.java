package dev.serac.bench.engine;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Date;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * The input that all engines share, as plain Parquet, generated on first use. SQL names it {@code
 * source.lineitem}, and so on for each TPC-H table and each that a workload defines.
 */
record Sources(SparkSession spark, Workspace workspace) {
  private static final Pattern REFERENCE = Pattern.compile("\\bsource\\.(\\w+)");

  /** Returns the statement with each source replaced by a view of its files. */
  String resolve(String sql) {
    return REFERENCE
        .matcher(sql)
        .replaceAll(reference -> view(reference.group(1), () -> tpch(reference.group(1))));
  }

  /** Lets SQL name the result of a query as a source. */
  void define(String name, String sql) {
    view(name, () -> spark.sql(resolve(sql)));
  }

  private String view(String name, Supplier<Dataset<Row>> rows) {
    String view = "source_" + name;
    if (spark.sessionState().catalog().getRawTempView(view).isEmpty()) {
      Path folder = workspace.source(name);
      if (!Files.exists(folder)) {
        write(rows.get(), folder);
      }
      spark.read().parquet(folder.toString()).createOrReplaceTempView(view);
    }
    return view;
  }

  private static void write(Dataset<Row> rows, Path folder) {
    Path partial = folder.resolveSibling("partial-" + UUID.randomUUID());
    rows.write().option("compression", "zstd").parquet(partial.toString());
    try {
      Files.move(partial, folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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

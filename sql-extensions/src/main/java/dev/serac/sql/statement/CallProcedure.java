package dev.serac.sql.statement;

import dev.serac.spark.SeracCatalog;
import dev.serac.sql.procedure.Call;
import dev.serac.sql.procedure.Parameter;
import dev.serac.sql.procedure.Procedure;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** {@code CALL catalog.system.procedure(...)}. */
public record CallProcedure(
    SeracCatalog catalog, Procedure procedure, List<Parameter<?>> parameters) implements Statement {
  /** Parsing a list of columns takes longer than the quickest procedures do. */
  private static final Map<String, StructType> OUTPUTS = new ConcurrentHashMap<>();

  @Override
  public StructType output() {
    return OUTPUTS.computeIfAbsent(procedure.columnsFor(parameters), StructType::fromDDL);
  }

  @Override
  public List<Row> run(SparkSession spark, Map<String, Object> arguments) {
    int width = output().size();
    return Call.run(spark, catalog, procedure, arguments).stream()
        .map(row -> row.size() == width ? row : first(width, row))
        .toList();
  }

  private static Row first(int columns, Row row) {
    return RowFactory.create(IntStream.range(0, columns).mapToObj(row::get).toArray());
  }

  @Override
  public String toString() {
    return "CALL " + catalog.name() + ".system." + procedure.name();
  }
}

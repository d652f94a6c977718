package dev.serac.sql.statement;

import dev.serac.spark.SeracCatalog;
import dev.serac.sql.procedure.Call;
import dev.serac.sql.procedure.Parameter;
import dev.serac.sql.procedure.Procedure;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** {@code CALL catalog.system.procedure(...)}. */
public record CallProcedure(
    SeracCatalog catalog, Procedure procedure, List<Parameter<?>> parameters) implements Statement {
  @Override
  public StructType output() {
    return StructType.fromDDL(procedure.columnsFor(parameters));
  }

  @Override
  public List<Row> run(SparkSession spark, Map<String, Object> arguments) {
    int width = output().size();
    return Call.run(spark, catalog, procedure, arguments).stream()
        .map(row -> RowFactory.create(IntStream.range(0, width).mapToObj(row::get).toArray()))
        .toList();
  }

  @Override
  public String toString() {
    return "CALL " + catalog.name() + ".system." + procedure.name();
  }
}

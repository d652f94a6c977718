package dev.serac.sql.statement;

import dev.serac.spark.SeracCatalog;
import dev.serac.sql.procedure.Call;
import dev.serac.sql.procedure.Parameter;
import dev.serac.sql.procedure.Procedure;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** {@code CALL catalog.system.procedure(...)}. */
public record CallProcedure(
    SeracCatalog catalog, Procedure procedure, List<Parameter<?>> parameters) implements Statement {
  @Override
  public StructType output() {
    return StructType.fromDDL(procedure.columns());
  }

  @Override
  public List<Row> run(SparkSession spark, Map<String, Object> arguments) {
    return Call.run(spark, catalog, procedure, arguments);
  }

  @Override
  public String toString() {
    return "CALL " + catalog.name() + ".system." + procedure.name();
  }
}

package dev.serac.sql.statement;

import dev.serac.sql.procedure.Parameter;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** A command that runs on the driver. It prints as query plans show it. */
public interface Statement {
  default StructType output() {
    return new StructType();
  }

  /** The parameters for which the text gave arguments. */
  default List<Parameter<?>> parameters() {
    return List.of();
  }

  /** Runs with the arguments that are not NULL, by name and in Spark's internal form. */
  List<Row> run(SparkSession spark, Map<String, Object> arguments);
}

package dev.serac.sql.procedure;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.spark.ResolvedName;
import dev.serac.spark.SeracCatalog;
import dev.serac.spark.job.SparkWorkers;
import dev.serac.storage.Workers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** One run of a procedure: its session, its catalog and its arguments. */
public final class Call {
  private final SparkSession spark;
  private final SeracCatalog catalog;
  private final Map<String, Object> arguments;
  private @Nullable Table table;

  private Call(SparkSession spark, SeracCatalog catalog, Map<String, Object> arguments) {
    this.spark = spark;
    this.catalog = catalog;
    this.arguments = arguments;
  }

  /** Runs a procedure, and then refreshes Spark's cached data of the table that it used. */
  public static List<Row> run(
      SparkSession spark,
      SeracCatalog catalog,
      Procedure procedure,
      Map<String, Object> arguments) {
    Call call = new Call(spark, catalog, arguments);
    List<Row> result = procedure.body().apply(call);
    if (call.table != null) {
      call.tableName().refreshCachedData(spark);
    }
    return result;
  }

  SparkSession spark() {
    return spark;
  }

  SeracCatalog catalog() {
    return catalog;
  }

  /** The argument, unless it was left out or is NULL. */
  <T> Optional<T> find(Parameter<T> parameter) {
    return Optional.ofNullable(arguments.get(parameter.name())).map(parameter.reader());
  }

  /** Whether a flag is given and true. */
  boolean isSet(Parameter<Boolean> flag) {
    return find(flag).orElse(false);
  }

  /** Chooses the driver or executors for work on the table, by the bytes that it reads. */
  LongFunction<Workers> workers(String activity) {
    return workers(activity, table());
  }

  LongFunction<Workers> workers(String activity, Table subject) {
    return bytes -> SparkWorkers.forBytes(spark, activity + ": " + subject, bytes);
  }

  /** The argument of a required parameter. */
  <T> T get(Parameter<T> parameter) {
    return find(parameter).orElseThrow();
  }

  /** The name in {@link Parameter#TABLE}, which must be in the procedure's own catalog. */
  ResolvedName tableName() {
    ResolvedName name = ResolvedName.parse(spark, get(Parameter.TABLE), catalog);
    if (!name.catalog().name().equals(catalog.name())) {
      throw SeracException.invalid(
          "The table %s is not in the catalog %s. Call the procedure in the table's catalog.",
          name, catalog.name());
    }
    return name;
  }

  /** The table that {@link Parameter#TABLE} names, as it was when first asked for. */
  Table table() {
    if (table == null) {
      table = tableName().load();
    }
    return table;
  }
}

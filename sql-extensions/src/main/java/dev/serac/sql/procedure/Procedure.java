package dev.serac.sql.procedure;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * A procedure in the {@code system} namespace.
 *
 * @param parameters in positional order
 * @param columns the result's columns, as in CREATE TABLE
 * @param extraColumns further columns, for a call that gives the last parameter
 */
public record Procedure(
    String name,
    List<Parameter<?>> parameters,
    String columns,
    @Nullable String extraColumns,
    Function<Call, List<Row>> body) {
  Procedure(
      String name, List<Parameter<?>> parameters, String columns, Function<Call, List<Row>> body) {
    this(name, parameters, columns, null, body);
  }

  /**
   * Adds a parameter that Apache Iceberg lacks, and columns that only a call with it gets, so that
   * existing jobs see the result they expect. The body always returns all the values.
   */
  Procedure extendedBy(Parameter<?> parameter, String moreColumns) {
    return new Procedure(
        name,
        Stream.concat(parameters.stream(), Stream.of(parameter)).toList(),
        columns,
        moreColumns,
        body);
  }

  /** The result's columns, for a call with these parameters. */
  public String columnsFor(List<Parameter<?>> given) {
    return extraColumns != null && given.contains(parameters.get(parameters.size() - 1))
        ? columns + ", " + extraColumns
        : columns;
  }

  public Optional<Parameter<?>> parameter(String parameterName) {
    return parameters.stream().filter(p -> p.name().equalsIgnoreCase(parameterName)).findFirst();
  }

  /** The signature, with optional parameters in brackets. */
  @Override
  public String toString() {
    return parameters.stream()
        .map(Parameter::toString)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }
}

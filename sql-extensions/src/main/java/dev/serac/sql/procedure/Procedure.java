package dev.serac.sql.procedure;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;

/**
 * A procedure in the {@code system} namespace.
 *
 * @param parameters in positional order
 * @param columns the result's columns, as in CREATE TABLE
 */
public record Procedure(
    String name, List<Parameter<?>> parameters, String columns, Function<Call, List<Row>> body) {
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

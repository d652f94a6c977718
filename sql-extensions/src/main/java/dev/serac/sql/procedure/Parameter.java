package dev.serac.sql.procedure;

import dev.serac.error.SeracException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * A procedure's parameter. It is optional unless {@link #required()} says otherwise.
 *
 * @param reader turns Spark's internal form of a value into the procedure's
 */
public record Parameter<T>(
    String name, DataType type, boolean isRequired, Function<Object, T> reader) {
  /** The first parameter of most procedures, which {@link Call#table()} loads. */
  static final Parameter<String> TABLE = text("table").required();

  /** Reports what would be rewritten or deleted, and changes nothing. */
  static final Parameter<Boolean> DRY_RUN = flag("dry_run");

  static Parameter<String> text(String name) {
    return new Parameter<>(name, DataTypes.StringType, false, Object::toString);
  }

  static Parameter<Boolean> flag(String name) {
    return new Parameter<>(name, DataTypes.BooleanType, false, Boolean.class::cast);
  }

  static Parameter<Integer> integer(String name) {
    return new Parameter<>(name, DataTypes.IntegerType, false, Integer.class::cast);
  }

  static Parameter<Long> bigint(String name) {
    return new Parameter<>(name, DataTypes.LongType, false, Long.class::cast);
  }

  static Parameter<Instant> timestamp(String name) {
    return new Parameter<>(
        name,
        DataTypes.TimestampType,
        false,
        micros -> Instant.EPOCH.plus((long) micros, ChronoUnit.MICROS));
  }

  /** A {@code map('key', 'value', ...)}. */
  static Parameter<Map<String, String>> map(String name) {
    Parameter<String> text = text(name);
    return new Parameter<>(
        name,
        DataTypes.createMapType(text.type, text.type),
        false,
        value -> {
          List<String> keys = text.readAll(((MapData) value).keyArray());
          List<String> values = text.readAll(((MapData) value).valueArray());
          Map<String, String> entries = new LinkedHashMap<>();
          for (int i = 0; i < keys.size(); i++) {
            entries.put(keys.get(i), values.get(i));
          }
          return entries;
        });
  }

  /** An {@code array(...)} of this parameter's type. */
  Parameter<List<T>> array() {
    return new Parameter<>(
        name, DataTypes.createArrayType(type), isRequired, value -> readAll((ArrayData) value));
  }

  Parameter<T> required() {
    return new Parameter<>(name, type, true, reader);
  }

  private List<T> readAll(ArrayData array) {
    List<Object> values = Arrays.asList(array.toObjectArray(type));
    if (values.contains(null)) {
      throw SeracException.invalid("The argument %s holds a NULL. Leave that entry out.", name);
    }
    return values.stream().map(reader).toList();
  }

  /** The parameter as a signature shows it. */
  @Override
  public String toString() {
    String declaration = name + " " + type.sql();
    return isRequired ? declaration : "[" + declaration + "]";
  }
}

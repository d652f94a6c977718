package dev.serac.partition;

import dev.serac.error.SeracException;
import dev.serac.schema.Bytes;
import dev.serac.schema.FixedType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import java.io.Serializable;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A function from a column to partition or sort values. It prints as the spec spells it. */
public sealed interface Transform extends Serializable
    permits Plain, Transform.Unknown, Bucket, Truncate, Temporal {

  /** Reads the spec's spelling. A name from a newer spec gives {@link Unknown}. */
  static Transform parse(String text) {
    String name = text.toLowerCase(Locale.ROOT);
    Matcher sized = Pattern.compile("(bucket|truncate)\\[(\\d{1,10})]").matcher(name);
    if (sized.matches()) {
      int size = Integer.parseInt(sized.group(2));
      return sized.group(1).equals("bucket") ? new Bucket(size) : new Truncate(size);
    }
    return switch (name) {
      case "identity" -> Plain.IDENTITY;
      case "void" -> Plain.VOID;
      case "year", "month", "day", "hour" -> Temporal.valueOf(name.toUpperCase(Locale.ROOT));
      default -> new Unknown(text);
    };
  }

  boolean accepts(Type source);

  Type resultType(Type source);

  /** Transforms a whole column; null gives null. The result may be {@code input} itself. */
  Column apply(Type source, Column input);

  default @Nullable Object applyToValue(Type source, @Nullable Object value) {
    Column input = Column.empty(source);
    ColumnValues.append(input, source, value);
    return ColumnValues.get(apply(source, input), resultType(source), 0);
  }

  /** Prints a result as folder names and metadata tables show it. */
  default String toText(Type resultType, @Nullable Object result) {
    if (result == null) {
      return "null";
    }
    if (this instanceof Temporal period) {
      return period.toText((Integer) result);
    }
    return resultType == Primitive.BINARY || resultType instanceof FixedType
        ? Base64.getEncoder().encodeToString(((Bytes) result).toArray())
        : Values.toText(resultType, result);
  }

  /**
   * A transform that Serac does not know: its partitions can be read, but not pruned or written.
   */
  record Unknown(String name) implements Transform {
    @Override
    public boolean accepts(Type source) {
      return true;
    }

    @Override
    public Type resultType(Type source) {
      return Primitive.STRING;
    }

    @Override
    public Column apply(Type source, Column input) {
      throw SeracException.unsupported(
          "Cannot write with the unknown transform %s. Drop or replace that partition field first.",
          name);
    }

    @Override
    public String toString() {
      return name;
    }
  }
}

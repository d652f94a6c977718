package dev.serac.format;

import dev.serac.schema.Bytes;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which statistics are recorded for a field.
 *
 * @param boundWidth the most code points of a string, or bytes of a binary, that a bound keeps; 0
 *     for no bounds of any type
 */
public record MetricsMode(boolean counts, int boundWidth) implements Serializable {
  public static final MetricsMode NONE = new MetricsMode(false, 0);
  public static final MetricsMode COUNTS = new MetricsMode(true, 0);
  public static final MetricsMode DEFAULT = truncate(16);
  public static final MetricsMode FULL = truncate(Integer.MAX_VALUE);

  private static final Pattern TRUNCATE = Pattern.compile("truncate\\s*\\(\\s*([1-9]\\d*)\\s*\\)");

  public static MetricsMode truncate(int width) {
    return new MetricsMode(true, width);
  }

  static MetricsMode parse(String text) {
    String name = text.toLowerCase(Locale.ROOT);
    Matcher truncate = TRUNCATE.matcher(name);
    if (truncate.matches()) {
      return truncate(Integer.parseInt(truncate.group(1)));
    }
    return switch (name) {
      case "none" -> NONE;
      case "counts" -> COUNTS;
      case "full" -> FULL;
      default -> throw new IllegalArgumentException(text);
    };
  }

  public boolean hasBounds() {
    return boundWidth > 0;
  }

  /** A bound at or below an encoded value, or null if this mode can give none. */
  public @Nullable Bytes lowerBound(Type type, Bytes value) {
    boolean text = type == Primitive.STRING;
    Bytes bound = text || type == Primitive.BINARY ? value.prefix(boundWidth, text) : value;
    // Spark's strings can hold any bytes, but other readers fail on a bound that is not UTF-8.
    return hasBounds() && (!text || bound.isValidUtf8()) ? bound : null;
  }

  /** A bound at or above an encoded value, or null if this mode can give none. */
  public @Nullable Bytes upperBound(Type type, Bytes value) {
    Bytes prefix = lowerBound(type, value);
    return prefix == null || prefix.length() == value.length()
        ? prefix
        : prefix.afterPrefix(type == Primitive.STRING);
  }
}

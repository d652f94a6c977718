package dev.serac.schema;

import java.util.Locale;

/**
 * A geometry or geography, held as well-known binary.
 *
 * @param parameters the reference system and edge algorithm as written between the parentheses, or
 *     empty for the defaults
 */
public record SpatialType(Kind kind, String parameters) implements Type {
  @Override
  public String toString() {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return parameters.isEmpty() ? name : name + "(" + parameters + ")";
  }
}

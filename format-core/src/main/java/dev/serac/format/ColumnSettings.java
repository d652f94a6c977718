package dev.serac.format;

import dev.serac.schema.Schema;
import dev.serac.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Properties that end in a column's dotted name. */
public final class ColumnSettings {
  private ColumnSettings() {}

  /**
   * The keys that start with a prefix, by the id of the field that each names. A key for a column
   * that the schema lacks is left out.
   */
  public static Map<Integer, String> keys(Settings settings, String prefix, Schema schema) {
    Map<Integer, String> keys = new HashMap<>();
    for (String name : settings.under(prefix).keySet()) {
      schema.paths().stream()
          .filter(path -> path.toString().equals(name))
          .findFirst()
          .or(() -> schema.find(List.of(name.split("\\."))))
          .ifPresent(path -> keys.put(path.field().id(), prefix + name));
    }
    return keys;
  }
}

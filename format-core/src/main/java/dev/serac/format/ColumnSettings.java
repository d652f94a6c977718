package dev.serac.format;

import dev.serac.schema.FieldPath;
import dev.serac.schema.Schema;
import dev.serac.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Properties that end in a column's dotted name. */
public final class ColumnSettings {
  private ColumnSettings() {}

  /**
   * The keys that start with a prefix, by the id of the field that each names. A key for a column
   * that the schema lacks is left out.
   */
  public static Map<Integer, String> keys(Settings settings, String prefix, Schema schema) {
    Map<Integer, String> keys = new HashMap<>();
    Set<String> names = settings.under(prefix).keySet();
    Map<String, FieldPath> exact = new HashMap<>();
    if (!names.isEmpty()) {
      schema.paths().forEach(path -> exact.putIfAbsent(path.toString(), path));
    }
    for (String name : names) {
      Optional.ofNullable(exact.get(name))
          .or(() -> schema.find(List.of(name.split("\\."))))
          .ifPresent(path -> keys.put(path.field().id(), prefix + name));
    }
    return keys;
  }
}

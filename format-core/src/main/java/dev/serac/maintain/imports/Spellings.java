package dev.serac.maintain.imports;

import dev.serac.error.SeracException;
import dev.serac.schema.Field;
import dev.serac.schema.NameMapping;
import dev.serac.schema.NameMapping.Entry;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Fits a name mapping to a file's columns. A mapping is exact, while Hive and Spark ignore letter
 * case, so a column that they read would otherwise turn to null.
 */
final class Spellings {
  private Spellings() {}

  /** The mapping, with each other letter case in which the file spells a name. */
  static NameMapping adopt(NameMapping mapping, NameMapping file) {
    List<Entry> entries = new ArrayList<>(mapping.entries());
    for (Entry column : file.entries()) {
      String name = column.names().get(0);
      List<Entry> matches = matches(new NameMapping(entries), file, name);
      if (matches.size() > 1) {
        throw SeracException.invalid(
            "its column %s could be any of %s. Spell one of them exactly as the file does.",
            name, matches.stream().map(Entry::names).toList());
      }
      for (Entry old : matches) {
        List<String> names =
            Stream.concat(old.names().stream(), Stream.of(name)).distinct().toList();
        entries.set(
            entries.indexOf(old),
            new Entry(old.fieldId(), names, adopt(old.children(), column.children())));
      }
    }
    return new NameMapping(entries);
  }

  /** An entry that the file also has in its exact spelling is not open to another. */
  private static List<Entry> matches(NameMapping mapping, NameMapping file, String name) {
    return mapping
        .find(name)
        .map(List::of)
        .orElseGet(
            () ->
                mapping.entries().stream()
                    .filter(entry -> entry.names().stream().anyMatch(name::equalsIgnoreCase))
                    .filter(entry -> entry.names().stream().allMatch(n -> file.find(n).isEmpty()))
                    .toList());
  }

  /** Refuses a file whose columns would be read as other columns, or not at all. */
  static void check(NameMapping mapping, NameMapping file, Type table) {
    if (file.entries().stream().allMatch(column -> mapping.idOf(column.names().get(0)) == null)) {
      throw SeracException.invalid(
          "none of its columns %s is among the table's %s. Rename the table's columns to match, and rename them back after the import.",
          file.entries().stream().map(column -> column.names().get(0)).toList(),
          table.children().stream().map(Field::name).toList());
    }
    checkIds(mapping, file);
  }

  private static void checkIds(NameMapping mapping, NameMapping file) {
    for (Entry column : file.entries()) {
      String name = column.names().get(0);
      if (column.fieldId() != null && !Objects.equals(column.fieldId(), mapping.idOf(name))) {
        throw SeracException.invalid(
            "it gives column %s the field id %d, which means something else in the table. Copy its rows with INSERT instead.",
            name, column.fieldId());
      }
      checkIds(mapping.under(name), column.children());
    }
  }
}

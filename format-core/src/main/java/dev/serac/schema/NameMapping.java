package dev.serac.schema;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Field ids for files that carry none, one level of nesting at a time (spec, "Column Projection").
 */
public record NameMapping(List<Entry> entries) implements Serializable {
  public static final NameMapping EMPTY = new NameMapping(List.of());

  /** The names under which files hold one field. A null id stands for a field the table lacks. */
  public record Entry(@Nullable Integer fieldId, List<String> names, NameMapping children)
      implements Serializable {}

  public NameMapping {
    entries = List.copyOf(entries);
  }

  /** Maps each field of a type under its present name. */
  public static NameMapping of(Type type) {
    return new NameMapping(
        type.children().stream()
            .map(field -> new Entry(field.id(), List.of(field.name()), of(field.type())))
            .toList());
  }

  /**
   * This mapping after its schema has evolved. A field keeps its old names, since files still use
   * them, and gains its present one unless files hold another field under it.
   */
  public NameMapping following(Type type) {
    List<Entry> updated = new ArrayList<>(entries);
    for (Field field : type.children()) {
      Entry old =
          entries.stream()
              .filter(entry -> Objects.equals(entry.fieldId(), field.id()))
              .findFirst()
              .orElse(new Entry(field.id(), List.of(), EMPTY));
      List<String> names = new ArrayList<>(old.names());
      if (find(field.name()).isEmpty()) {
        names.add(field.name());
      }
      Entry entry = new Entry(field.id(), names, old.children().following(field.type()));
      if (updated.contains(old)) {
        updated.set(updated.indexOf(old), entry);
      } else if (!names.isEmpty()) {
        updated.add(entry);
      }
    }
    return new NameMapping(updated);
  }

  public Optional<Entry> find(String name) {
    return entries.stream().filter(entry -> entry.names().contains(name)).findFirst();
  }

  public @Nullable Integer idOf(String name) {
    return find(name).map(Entry::fieldId).orElse(null);
  }

  /** The mapping of a field's children. */
  public NameMapping under(String name) {
    return find(name).map(Entry::children).orElse(EMPTY);
  }
}

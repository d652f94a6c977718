package dev.serac.schema;

import dev.serac.error.SeracException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One version of a table's columns, indexed by field id. */
public final class Schema implements Serializable {
  /** Code that walks types is recursive, so their depth is limited. */
  public static final int MAX_DEPTH = 100;

  private final int id;
  private final StructType struct;
  private final Set<Integer> identifierFieldIds;
  private final transient Map<Integer, FieldPath> paths = new LinkedHashMap<>();

  public Schema(int id, StructType struct, Set<Integer> identifierFieldIds) {
    this.id = id;
    this.struct = struct;
    this.identifierFieldIds = Collections.unmodifiableSet(new TreeSet<>(identifierFieldIds));
    index(struct, new FieldPath(List.of()));
  }

  public static Schema of(StructType struct) {
    return new Schema(0, struct, Set.of());
  }

  public static Schema of(Field... columns) {
    return of(StructType.of(columns));
  }

  private void index(Type type, FieldPath parent) {
    for (Field field : type.children()) {
      FieldPath path = parent.child(field);
      if (path.steps().size() > MAX_DEPTH) {
        throw SeracException.invalid(
            "Column %s is nested more than %d levels deep. Flatten it.",
            path.names().get(0), MAX_DEPTH);
      }
      FieldPath other = paths.put(field.id(), path);
      if (other != null) {
        throw SeracException.invalid(
            "Fields %s and %s both have id %d. Give each field its own.", other, path, field.id());
      }
      index(field.type(), path);
    }
  }

  public int id() {
    return id;
  }

  public StructType struct() {
    return struct;
  }

  public List<Field> columns() {
    return struct.fields();
  }

  public Set<Integer> identifierFieldIds() {
    return identifierFieldIds;
  }

  public Schema withId(int newId) {
    return new Schema(newId, struct, identifierFieldIds);
  }

  /** Every field at any depth, each before its children. */
  public Collection<FieldPath> paths() {
    return Collections.unmodifiableCollection(paths.values());
  }

  public int highestFieldId() {
    return paths.keySet().stream().mapToInt(Integer::intValue).max().orElse(0);
  }

  public Optional<FieldPath> find(int fieldId) {
    return Optional.ofNullable(paths.get(fieldId));
  }

  /**
   * Looks a field up by name. An exact match wins; otherwise letter case is ignored. The step
   * {@code element} or {@code value} may be left out on the way to a struct's field.
   */
  public Optional<FieldPath> find(List<String> names) {
    Type parent = struct;
    Field field = null;
    for (String name : names) {
      field = child(parent, name);
      if (field == null && parent.isNested() && parent.kind() != Type.Kind.STRUCT) {
        Type content = parent.children().get(parent.children().size() - 1).type();
        field = content instanceof StructType ? child(content, name) : null;
      }
      if (field == null) {
        return Optional.empty();
      }
      parent = field.type();
    }
    return field == null ? Optional.empty() : find(field.id());
  }

  public FieldPath require(int fieldId) {
    return find(fieldId)
        .orElseThrow(() -> SeracException.invalid("No field has id %d in %s.", fieldId, struct));
  }

  public FieldPath require(List<String> names) {
    return find(names)
        .orElseThrow(
            () ->
                SeracException.invalid(
                    "There is no column %s. The columns are %s.",
                    String.join(".", names), columns().stream().map(Field::name).toList()));
  }

  /** The part of this schema that holds the given fields, each of them whole. */
  public StructType select(Set<Integer> fieldIds) {
    return new StructType(select(struct, fieldIds));
  }

  private static List<Field> select(Type parent, Set<Integer> fieldIds) {
    List<Field> kept = new ArrayList<>();
    for (Field field : parent.children()) {
      if (fieldIds.contains(field.id())) {
        kept.add(field);
        continue;
      }
      List<Field> children = select(field.type(), fieldIds);
      if (children.isEmpty()) {
        continue;
      }
      if (field.type() instanceof MapType map) {
        // Part of a key does not identify an entry, and an entry always has both halves.
        Field last = children.get(children.size() - 1);
        children = List.of(map.key(), last.id() == map.value().id() ? last : map.value());
      }
      kept.add(field.withType(field.type().withChildren(children)));
    }
    return kept;
  }

  private static @Nullable Field child(Type parent, String name) {
    for (Field field : parent.children()) {
      if (field.name().equals(name)) {
        return field;
      }
    }
    String folded = name.toLowerCase(Locale.ROOT);
    List<Field> matches =
        parent.children().stream()
            .filter(field -> field.name().toLowerCase(Locale.ROOT).equals(folded))
            .toList();
    if (matches.size() > 1) {
      throw SeracException.invalid(
          "The name %s could mean any of %s. Spell it in the exact letter case.",
          name, matches.stream().map(Field::name).toList());
    }
    return matches.isEmpty() ? null : matches.get(0);
  }

  private Object readResolve() {
    return withId(id);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schema that
        && id == that.id
        && struct.equals(that.struct)
        && identifierFieldIds.equals(that.identifierFieldIds);
  }

  @Override
  public int hashCode() {
    return Objects.hash(id, struct, identifierFieldIds);
  }

  @Override
  public String toString() {
    return struct.toString();
  }
}

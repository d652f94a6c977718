package dev.serac.schema;

import dev.serac.error.SeracException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Evolves a schema so that all existing files stay readable. Each edit sees those before it, and
 * names its column by the names from the top level down.
 */
public final class SchemaEditor {
  private final int lastColumnId;
  private final int formatVersion;
  private final FieldIds ids;
  private Schema schema;

  public SchemaEditor(Schema schema, int lastColumnId, int formatVersion) {
    this.schema = schema;
    this.lastColumnId = lastColumnId;
    this.formatVersion = formatVersion;
    this.ids = new FieldIds(lastColumnId);
  }

  /** The schema as edited so far. */
  public Schema schema() {
    return schema;
  }

  /**
   * Adds a field, whose ids are ignored, at the end of a struct.
   *
   * @param parent a struct, a list or map of structs, or empty for the top level
   */
  public SchemaEditor add(List<String> parent, Field field) {
    FieldPath struct = parent.isEmpty() ? new FieldPath(List.of()) : structAt(parent);
    FieldPath added = struct.child(field);
    if (field.required() && field.initialDefault() == null && !isNew(struct)) {
      throw SeracException.invalid(
          "Cannot add the required column %s, since existing rows have no value for it. Make it optional or give it a default.",
          added);
    }
    refuseTaken(added.names(), -1);
    return editChildren(struct.steps(), fields -> fields.add(ids.assign(field)));
  }

  public SchemaEditor drop(List<String> name) {
    FieldPath path = structField(name, "drop");
    for (int identifier : schema.identifierFieldIds()) {
      if (schema.require(identifier).steps().contains(path.field())) {
        throw SeracException.invalid(
            "Cannot drop %s, since %s is an identifier field. Drop it from the identifier fields first.",
            path, schema.require(identifier));
      }
    }
    return editChildren(parents(path), fields -> fields.remove(path.field()));
  }

  public SchemaEditor rename(List<String> name, String newName) {
    FieldPath path = structField(name, "rename");
    Field renamed = path.field().withName(newName);
    refuseTaken(new FieldPath(parents(path)).child(renamed).names(), renamed.id());
    return edit(path, field -> renamed);
  }

  /** Moves a field behind a sibling, or to the front if {@code after} is null. */
  public SchemaEditor move(List<String> name, @Nullable String after) {
    FieldPath path = structField(name, "move");
    List<String> siblingName = new ArrayList<>(path.names());
    Field sibling = null;
    if (after != null) {
      siblingName.set(siblingName.size() - 1, after);
      sibling = schema.require(siblingName).field();
    }
    if (path.field().equals(sibling)) {
      throw SeracException.invalid("Cannot move %s after itself. Name another column.", path);
    }
    Field predecessor = sibling;
    return editChildren(
        parents(path),
        fields -> {
          fields.remove(path.field());
          fields.add(fields.indexOf(predecessor) + 1, path.field());
        });
  }

  public SchemaEditor widen(List<String> name, Type type) {
    FieldPath path = schema.require(name);
    Type old = path.field().type();
    if (!SchemaRules.widens(old, type, formatVersion)) {
      throw SeracException.invalid(
          "Cannot change column %s from %s to %s. Only int to long, float to double, more decimal precision and, in format version 3, date to timestamp keep old files readable. Add a new column instead.",
          path, old, type);
    }
    Type numbered =
        type.isNested() && !old.isNested() ? ids.assign(path.field().withType(type)).type() : type;
    return edit(path, field -> retype(field, numbered));
  }

  public SchemaEditor describe(List<String> name, @Nullable String doc) {
    return edit(structField(name, "comment on"), field -> field.withDoc(doc));
  }

  public SchemaEditor setRequired(List<String> name, boolean required) {
    FieldPath path = schema.require(name);
    boolean provablyFilled =
        path.field().required() || (isNew(path) && path.field().initialDefault() != null);
    if (required && !provablyFilled) {
      throw SeracException.invalid(
          "Cannot make column %s required, since existing rows may hold null. Rewrite the table with REPLACE TABLE.",
          path);
    }
    return edit(path, field -> field.withRequired(required));
  }

  /**
   * Sets the value, in {@link Values}' form, for new rows that omit a field. Old rows keep theirs.
   */
  public SchemaEditor setDefault(List<String> name, @Nullable Object value) {
    return edit(
        structField(name, "set a default for"),
        field -> field.withDefaults(field.initialDefault(), value));
  }

  public SchemaEditor setIdentifiers(Collection<List<String>> names) {
    Set<Integer> identifiers =
        names.stream().map(name -> schema.require(name).field().id()).collect(Collectors.toSet());
    schema = new Schema(schema.id(), schema.struct(), identifiers);
    return this;
  }

  /**
   * Makes room for rows of another type, by name: adds its new fields as optional, and widens those
   * that it has wider. A required field stays required, and a narrower one fits as it is.
   */
  public SchemaEditor unionByName(StructType incoming) {
    union(List.of(), incoming, false);
    return this;
  }

  /** As {@link #unionByName}, for a writer that casts to the columns which cannot be widened. */
  public SchemaEditor unionWhereAllowed(StructType incoming) {
    union(List.of(), incoming, true);
    return this;
  }

  private void union(List<String> parent, Type incoming, boolean casts) {
    for (Field field : incoming.children()) {
      List<String> name = new ArrayList<>(parent);
      name.add(field.name());
      Optional<FieldPath> existing = schema.find(name);
      if (existing.isEmpty()) {
        add(parent, field.withRequired(false));
        continue;
      }
      Type type = existing.get().field().type();
      if (type.isNested() && type.kind() == field.type().kind()) {
        union(name, field.type(), casts);
      } else if (!fits(field.type(), type)
          && (!casts || SchemaRules.widens(type, field.type(), formatVersion))) {
        widen(name, field.type());
      }
    }
  }

  /**
   * Whether a column takes values of a type as it is. Engines that lack the column's own type bring
   * a stand-in, such as a string for a uuid.
   */
  public static boolean fits(Type incoming, Type column) {
    Type standIn =
        switch (column.kind()) {
          case UUID, TIME, VARIANT -> Primitive.STRING;
          case FIXED, GEOMETRY, GEOGRAPHY -> Primitive.BINARY;
          case TIMESTAMP_NS -> Primitive.TIMESTAMP;
          case TIMESTAMPTZ_NS -> Primitive.TIMESTAMPTZ;
          default -> column;
        };
    return incoming.equals(standIn) || SchemaRules.widens(incoming, column, 3);
  }

  private boolean isNew(FieldPath path) {
    return !path.steps().isEmpty() && path.field().id() > lastColumnId;
  }

  private void refuseTaken(List<String> name, int exceptId) {
    Optional<FieldPath> taken = schema.find(name).filter(path -> path.field().id() != exceptId);
    if (taken.isPresent()) {
      throw SeracException.invalid(
          "There is already a column %s. Choose another name.", taken.get());
    }
  }

  private FieldPath structAt(List<String> name) {
    FieldPath path = schema.require(name);
    Type type = path.field().type();
    if (type instanceof ListType || type instanceof MapType) {
      path = path.child(type.children().get(type.children().size() - 1));
    }
    if (!(path.field().type() instanceof StructType)) {
      throw SeracException.invalid(
          "Cannot add a field to %s of type %s. Name a struct.", path, path.field().type());
    }
    return path;
  }

  private FieldPath structField(List<String> name, String action) {
    FieldPath path = schema.require(name);
    List<Field> parents = parents(path);
    if (!parents.isEmpty() && !(parents.get(parents.size() - 1).type() instanceof StructType)) {
      throw SeracException.invalid(
          "Cannot %s %s, which is part of a list or map. Name a column or a struct's field.",
          action, path);
    }
    return path;
  }

  private static List<Field> parents(FieldPath path) {
    return path.steps().subList(0, path.steps().size() - 1);
  }

  private SchemaEditor edit(FieldPath path, UnaryOperator<Field> change) {
    return editChildren(
        parents(path),
        fields -> fields.set(fields.indexOf(path.field()), change.apply(path.field())));
  }

  private SchemaEditor editChildren(List<Field> parents, Consumer<List<Field>> change) {
    StructType edited = (StructType) rebuild(schema.struct(), parents, change);
    schema = new Schema(schema.id(), edited, schema.identifierFieldIds());
    return this;
  }

  private static Type rebuild(Type type, List<Field> steps, Consumer<List<Field>> change) {
    List<Field> children = new ArrayList<>(type.children());
    if (steps.isEmpty()) {
      change.accept(children);
    } else {
      Field step = steps.get(0);
      Type edited = rebuild(step.type(), steps.subList(1, steps.size()), change);
      if (edited.children().isEmpty()) {
        throw SeracException.invalid(
            "Cannot drop the last field of %s. Drop the whole column instead.", step.name());
      }
      children.set(children.indexOf(step), retype(step, edited));
    }
    if (type instanceof MapType map && !map.key().equals(children.get(0))) {
      throw SeracException.invalid(
          "Cannot change the keys of %s, since that could make entries collide. Add a new column instead.",
          map);
    }
    return type.withChildren(children);
  }

  private static Field retype(Field field, Type type) {
    return field
        .withType(type)
        .withDefaults(ValueJson.INITIAL.evolve(field, type), ValueJson.WRITE.evolve(field, type));
  }
}

package dev.serac.partition;

import dev.serac.error.SeracException;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds or evolves a partition spec (spec, "Partition Evolution"). */
public final class SpecEditor {
  private final Schema schema;
  private final List<PartitionField> fields;
  private final List<PartitionField> earlierFields;
  private final boolean positional;
  private final boolean evolving;
  private int lastFieldId;

  /** Starts the spec of a new table. */
  public SpecEditor(Schema schema) {
    this(schema, PartitionSpec.UNPARTITIONED, List.of(), PartitionSpec.FIRST_FIELD_ID - 1, 2);
  }

  /** Starts from a table's spec; {@code history} holds all that it has had. */
  public SpecEditor(
      Schema schema,
      PartitionSpec spec,
      Collection<PartitionSpec> history,
      int lastFieldId,
      int formatVersion) {
    this.schema = schema;
    this.fields = new ArrayList<>(spec.fields());
    this.earlierFields = history.stream().flatMap(old -> old.fields().stream()).toList();
    this.positional = formatVersion == 1;
    this.evolving = !history.isEmpty();
    this.lastFieldId = lastFieldId;
  }

  /** The spec as edited so far. Its id is assigned when a table takes it. */
  public PartitionSpec spec() {
    return new PartitionSpec(0, fields);
  }

  /** Adds a field, under the conventional name if {@code name} is null. */
  public SpecEditor add(List<String> column, Transform transform, @Nullable String name) {
    FieldPath source = schema.require(column);
    int sourceId = source.field().id();
    PartitionRules.checkSource(source, transform);
    Optional<PartitionField> duplicate =
        fields.stream().filter(is(sourceId, transform)).findFirst();
    if (duplicate.isPresent() && transform != Plain.VOID) {
      throw SeracException.invalid(
          "The table is already partitioned by %s of %s, as %s.",
          transform, source, duplicate.get().name());
    }
    Optional<PartitionField> earlier =
        earlierFields.stream()
            .filter(is(sourceId, transform))
            .filter(
                old ->
                    !positional
                        && fields.stream().noneMatch(kept -> kept.fieldId() == old.fieldId()))
            .reduce((older, newer) -> newer);
    String chosen =
        name != null
            ? name
            : earlier.map(PartitionField::name).orElseGet(() -> defaultName(source, transform));
    claim(chosen, sourceId, transform);
    int id = earlier.map(PartitionField::fieldId).orElseGet(() -> ++lastFieldId);
    fields.add(new PartitionField(sourceId, id, chosen, transform));
    return this;
  }

  /** Drops a field by its name. An exact match wins; otherwise letter case is ignored. */
  public SpecEditor drop(String name) {
    return drop(indexOf(name));
  }

  public SpecEditor drop(List<String> column, Transform transform) {
    FieldPath source = schema.require(column);
    return drop(indexOf(is(source.field().id(), transform), transform + " of " + source));
  }

  /** Drops every field that is not void already. */
  public SpecEditor clear() {
    for (int i = fields.size() - 1; i >= 0; i--) {
      drop(i);
    }
    return this;
  }

  private SpecEditor drop(int index) {
    PartitionField field = fields.remove(index);
    if (positional) {
      // Version 1 identifies a field by its position, so a dropped one leaves a placeholder.
      fields.add(
          index, new PartitionField(field.sourceId(), field.fieldId(), field.name(), Plain.VOID));
    }
    return this;
  }

  private int indexOf(String name) {
    boolean exact = isTaken(name);
    return indexOf(
        field -> exact ? field.name().equals(name) : field.name().equalsIgnoreCase(name), name);
  }

  private int indexOf(Predicate<PartitionField> wanted, String description) {
    return fields.indexOf(
        fields.stream()
            .filter(wanted)
            .findFirst()
            .orElseThrow(
                () ->
                    SeracException.invalid(
                        "There is no partition field %s. The fields are %s.",
                        description, fields.stream().map(PartitionField::name).toList())));
  }

  /** Frees a name that only a placeholder holds, and refuses one that would be ambiguous. */
  private void claim(String name, int sourceId, Transform transform) {
    fields.replaceAll(
        field ->
            field.transform() == Plain.VOID && field.name().equals(name)
                ? new PartitionField(
                    field.sourceIds(), field.fieldId(), name + "_" + field.fieldId(), Plain.VOID)
                : field);
    boolean shadowsColumn =
        schema.paths().stream()
            .filter(path -> path.toString().equals(name))
            .anyMatch(path -> !(transform instanceof Plain) || path.field().id() != sourceId);
    if (name.isEmpty() || isTaken(name) || shadowsColumn) {
      throw SeracException.invalid(
          "Cannot name a partition field '%s', which is empty or already names a field or column. Give it another name.",
          name);
    }
  }

  private boolean isTaken(String name) {
    return fields.stream().anyMatch(field -> field.name().equals(name));
  }

  /** As in Apache Iceberg, a field added to an existing table has its parameter in its name. */
  private String defaultName(FieldPath source, Transform transform) {
    if (transform instanceof Bucket bucket) {
      return sizedName(source + "_bucket", bucket.count());
    }
    if (transform instanceof Truncate truncate) {
      return sizedName(source + "_trunc", truncate.width());
    }
    return transform == Plain.IDENTITY
        ? source.toString()
        : source + "_" + (transform == Plain.VOID ? "null" : transform);
  }

  private String sizedName(String name, int size) {
    return evolving || isTaken(name) ? name + "_" + size : name;
  }

  private static Predicate<PartitionField> is(int sourceId, Transform transform) {
    return field -> field.sourceId() == sourceId && field.transform().equals(transform);
  }
}

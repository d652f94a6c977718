package dev.serac.partition;

import dev.serac.error.SeracException;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import java.util.List;

/** What a spec or sort order requires of the schema that it is used with. */
public final class PartitionRules {
  private PartitionRules() {}

  /** Refuses a spec and order that rows of the schema cannot be written with. */
  public static void check(Schema schema, PartitionSpec spec, SortOrder order) {
    for (PartitionField field : spec.fields()) {
      if (field.transform() != Plain.VOID) {
        checkSources(
            schema, field.sourceIds(), field.transform(), "partition field " + field.name());
      }
    }
    order
        .keys()
        .forEach(key -> checkSources(schema, key.sourceIds(), key.transform(), "sort order"));
  }

  /** Refuses a promotion under which existing rows would belong to another partition. */
  public static void checkPromotion(PartitionSpec spec, Schema before, Schema after) {
    for (PartitionField field : spec.fields()) {
      Type old = before.find(field.sourceId()).map(path -> path.field().type()).orElse(null);
      FieldPath source = after.find(field.sourceId()).orElse(null);
      boolean keepsValues =
          field.transform() instanceof Temporal || field.transform() == Plain.VOID;
      if (old == Primitive.DATE
          && source != null
          && source.field().type().isTimestamp()
          && !keepsValues) {
        throw SeracException.invalid(
            "Cannot change %s from date to %s, since that changes the values of partition field %s. Add a new column instead.",
            source, source.field().type(), field.name());
      }
    }
  }

  static void checkSource(FieldPath source, Transform transform) {
    if (source.isRepeated() || !transform.accepts(source.field().type())) {
      throw SeracException.invalid(
          "Cannot partition or sort by %s of column %s, which is %s. Use another column or transform.",
          transform,
          source,
          source.isRepeated() ? "inside a list or map" : "of type " + source.field().type());
    }
  }

  private static void checkSources(
      Schema schema, List<Integer> sourceIds, Transform transform, String user) {
    for (int id : sourceIds) {
      checkSource(
          schema
              .find(id)
              .orElseThrow(
                  () ->
                      SeracException.invalid(
                          "The table's %s needs the column with id %d. Change the %s before dropping that column.",
                          user, id, user)),
          transform);
    }
  }
}

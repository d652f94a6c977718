package dev.serac.data.read;

import dev.serac.filter.Filter;
import dev.serac.filter.Predicate;
import dev.serac.manifest.ContentFile;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields that have one value throughout a data file (spec, "Column Projection"). */
final class Constants {
  private Constants() {}

  /**
   * Identity partition values, the metadata columns that describe the file, and those whose value
   * the projection gives as a default.
   */
  static Map<Integer, @Nullable Object> of(
      ContentFile file, PartitionSpec spec, StructType projection, Filter filter) {
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    Map<Integer, @Nullable Object> byPartitionField = new HashMap<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      Object value = file.partition().values().get(i);
      byPartitionField.put(field.fieldId(), value);
      if (field.transform() == Plain.IDENTITY) {
        constants.put(field.sourceId(), value);
      }
    }
    for (Predicate predicate : filter.predicates()) {
      demote(constants, predicate.term().fieldId(), predicate.term().sourceType());
    }
    for (Field field : projection.fields()) {
      if (field.id() == ReservedFields.PARTITION_ID) {
        demote(byPartitionField, field);
        List<@Nullable Object> tuple = new ArrayList<>();
        field.type().children().forEach(part -> tuple.add(byPartitionField.get(part.id())));
        constants.put(field.id(), tuple);
      } else if (ReservedFields.isReserved(field.id()) && field.initialDefault() != null) {
        constants.put(field.id(), field.initialDefault());
      } else {
        demote(constants, field);
      }
    }
    constants.put(ReservedFields.FILE.id(), Bytes.utf8(file.path()));
    constants.put(ReservedFields.SPEC_ID.id(), spec.id());
    constants.put(ReservedFields.DELETED.id(), false);
    return constants;
  }

  private static void demote(Map<Integer, @Nullable Object> values, Field field) {
    demote(values, field.id(), field.type());
    field.type().children().forEach(child -> demote(values, child));
  }

  /** Partitions hold values in the newest types, while an old snapshot is read in its own. */
  private static void demote(Map<Integer, @Nullable Object> values, int fieldId, Type type) {
    if (values.get(fieldId) instanceof Number number) {
      if (type == Primitive.INT) {
        values.put(fieldId, number.intValue());
      } else if (type == Primitive.FLOAT) {
        values.put(fieldId, number.floatValue());
      }
    }
  }
}

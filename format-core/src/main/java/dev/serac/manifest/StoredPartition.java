package dev.serac.manifest;

import static dev.serac.avro.AvroSchemas.idOf;
import static dev.serac.avro.AvroSchemas.withoutNull;

import dev.serac.error.SeracException;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.partition.Transform;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Matches a spec to the tuple that a manifest really stores. A field that went unmatched would read
 * as null, and so prune the wrong files and merge the scopes of deletes.
 */
final class StoredPartition {
  private StoredPartition() {}

  /** The type to read tuples as: the spec's fields in order, under the writer's ids and names. */
  static StructType typeIn(Schema entry, PartitionSpec spec, StructType declared) {
    if (spec.fields().isEmpty()) {
      return declared;
    }
    List<Schema.Field> stored =
        child(child(entry, EntryField.DATA_FILE), EntryField.PARTITION.field()).getFields();
    // Early writers numbered each spec's fields from 1000, whatever the table called them.
    boolean byPosition =
        stored.size() == spec.fields().size()
            && spec.fields().stream().anyMatch(field -> withId(stored, field.fieldId()) == null);
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      Field wanted = declared.fields().get(i);
      Schema.Field found = byPosition ? stored.get(i) : withId(stored, field.fieldId());
      if (found != null) {
        fields.add(
            Field.optional(
                Objects.requireNonNullElse(idOf(found), field.fieldId()),
                found.name(),
                isUntyped(field, wanted) ? physicalType(found.schema()) : wanted.type()));
      } else if (field.transform() == Plain.VOID) {
        fields.add(wanted);
      } else {
        throw SeracException.corrupt("its partitions lack the field %s", field.name());
      }
    }
    return new StructType(fields);
  }

  /** Whether the table does not know a field's type, as the transform or the source is unknown. */
  static boolean isUntyped(PartitionField field, Field declared) {
    return field.transform() instanceof Transform.Unknown
        || (field.transform() != Plain.VOID && declared.type() == Primitive.UNKNOWN);
  }

  private static Schema child(Schema record, Field wanted) {
    Schema.Field found = withId(record.getFields(), wanted.id());
    found = found == null ? record.getField(wanted.name()) : found;
    if (found == null) {
      throw SeracException.corrupt("it is no manifest, as it lacks the field %s", wanted.name());
    }
    return withoutNull(found.schema());
  }

  private static Schema.@Nullable Field withId(List<Schema.Field> fields, int id) {
    return fields.stream().filter(field -> Objects.equals(idOf(field), id)).findAny().orElse(null);
  }

  private static Type physicalType(Schema stored) {
    return switch (withoutNull(stored).getType()) {
      case BOOLEAN -> Primitive.BOOLEAN;
      case INT, LONG -> Primitive.LONG;
      case FLOAT, DOUBLE -> Primitive.DOUBLE;
      case STRING -> Primitive.STRING;
      default -> Primitive.BINARY;
    };
  }
}

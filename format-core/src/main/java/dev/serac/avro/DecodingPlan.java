package dev.serac.avro;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.format.AbsentFields;
import dev.serac.format.ReadRequest;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.ListColumn;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Follows the writer's schema, reading each value into its projected column or skipping it. */
final class DecodingPlan {
  private final @Nullable Set<Integer> mapKeys;
  private final AbsentFields absent;
  private final ValueDecoder record;

  DecodingPlan(
      Schema stored, ReadRequest request, StructColumn rows, @Nullable Set<Integer> mapKeys) {
    this.mapKeys = mapKeys;
    absent = new AbsentFields(request);
    record = record(stored, request.projection(), request.mappingOrNames(), rows);
  }

  /** Appends one record to the columns that the file has. */
  ValueDecoder record() {
    return record;
  }

  AbsentFields absent() {
    return absent;
  }

  private ValueDecoder record(
      Schema stored, StructType type, NameMapping mapping, StructColumn struct) {
    List<ValueDecoder> steps = new ArrayList<>();
    steps.add(in -> struct.appendPresent());
    BitSet found = new BitSet();
    for (Schema.Field part : stored.getFields()) {
      String name = AvroSchemas.nameOf(part);
      Integer id = AvroSchemas.idOf(part);
      Integer fieldId = id == null ? mapping.idOf(name) : id;
      int index = fieldId == null ? -1 : type.indexOf(fieldId);
      if (index < 0 || type.fields().get(index).type() == Primitive.UNKNOWN) {
        steps.add(Skipper.single(part.schema()));
      } else if (found.get(index)) {
        throw SeracException.corrupt("two fields have id %d", fieldId);
      } else {
        found.set(index);
        steps.add(
            value(
                part.schema(), type.fields().get(index), mapping.under(name), struct.child(index)));
      }
    }
    absent.add(type, struct, found);
    return ValueDecoder.sequence(steps);
  }

  private ValueDecoder value(Schema stored, Field field, NameMapping mapping, Column column) {
    Schema.Type kind = stored.getType();
    if (kind == Schema.Type.NULL) {
      return in -> column.appendNull();
    }
    if (kind == Schema.Type.UNION) {
      if (stored.getTypes().size() > (stored.isNullable() ? 2 : 1)) {
        throw SeracException.unsupported(
            "it holds field %s as a union of several types. Rewrite it with one type.",
            field.name());
      }
      List<ValueDecoder> branches =
          stored.getTypes().stream().map(branch -> value(branch, field, mapping, column)).toList();
      return branches.size() == 2 && stored.getTypes().get(0).isNullable()
          ? optional(branches.get(1), column)
          : ValueDecoder.union(branches);
    }
    if (kind == Schema.Type.RECORD && field.type() instanceof StructType struct) {
      return record(stored, struct, mapping, (StructColumn) column);
    }
    if (kind == Schema.Type.RECORD && field.type() == Primitive.VARIANT) {
      StructType parts = new StructType(ColumnValues.parts(field.type()));
      return record(stored, parts, NameMapping.of(parts), (StructColumn) column);
    }
    if (kind == Schema.Type.ARRAY && field.type() instanceof ListType list) {
      ListColumn lists = (ListColumn) column;
      return items(
          value(
              stored.getElementType(), list.element(), mapping.under("element"), lists.elements()),
          lists);
    }
    if ((kind == Schema.Type.ARRAY || kind == Schema.Type.MAP)
        && field.type() instanceof MapType map) {
      return map(stored, map, mapping, (ListColumn) column);
    }
    return LeafDecoders.of(stored, field, column);
  }

  /** The usual union, which needs no second call for a null. */
  private static ValueDecoder optional(ValueDecoder present, Column column) {
    return in -> {
      if (in.readIndex(2) == 0) {
        column.appendNull();
      } else {
        present.decode(in);
      }
    };
  }

  private ValueDecoder map(Schema stored, MapType type, NameMapping mapping, ListColumn maps) {
    boolean isArray = stored.getType() == Schema.Type.ARRAY;
    // BigQuery declares the entries optional.
    boolean optionalEntries = isArray && stored.getElementType().isUnion();
    List<Schema> halves =
        isArray
            ? AvroSchemas.withoutNull(stored.getElementType()).getFields().stream()
                .map(Schema.Field::schema)
                .toList()
            : List.of(Schema.create(Schema.Type.STRING), stored.getValueType());
    if (halves.size() != 2) {
      throw SeracException.corrupt("a map's entries have %d fields", halves.size());
    }
    StructColumn entries = (StructColumn) maps.elements();
    ValueDecoder key = value(halves.get(0), type.key(), mapping.under("key"), entries.child(0));
    ValueDecoder value =
        value(halves.get(1), type.value(), mapping.under("value"), entries.child(1));
    if (mapKeys != null && !optionalEntries && halves.get(0).getType() == Schema.Type.INT) {
      return new ChosenKeysDecoder(mapKeys, stored.getElementType(), value, maps);
    }
    ValueDecoder entry =
        in -> {
          entries.appendPresent();
          key.decode(in);
          value.decode(in);
        };
    if (!optionalEntries) {
      return items(entry, maps);
    }
    ValueDecoder missing =
        in -> {
          throw SeracException.corrupt("a map has a null entry");
        };
    return items(
        ValueDecoder.union(
            stored.getElementType().getTypes().stream()
                .map(branch -> branch.isNullable() ? missing : entry)
                .toList()),
        maps);
  }

  private static ValueDecoder items(ValueDecoder item, ListColumn lists) {
    return in -> {
      int total = 0;
      for (int count = in.readItemCount(); count > 0; count = in.readItemCount()) {
        Limit.VALUES.check((long) lists.elements().size() + count);
        for (int i = 0; i < count; i++) {
          item.decode(in);
        }
        total += count;
      }
      lists.appendLast(total);
    };
  }
}

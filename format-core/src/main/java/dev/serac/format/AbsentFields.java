package dev.serac.format;

import dev.serac.error.SeracException;
import dev.serac.schema.Field;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.LongColumn;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The projected columns that a file lacks, filled in once a batch's other columns are read. */
public final class AbsentFields {
  private record Slot(Field field, StructColumn parent, Column column) {}

  private final ReadRequest request;
  private final List<Slot> slots = new ArrayList<>();

  public AbsentFields(ReadRequest request) {
    this.request = request;
  }

  /** Takes on the fields of a struct whose indexes are not in {@code found}. */
  public void add(StructType type, StructColumn struct, BitSet found) {
    for (int i = found.nextClearBit(0); i < type.fields().size(); i = found.nextClearBit(i + 1)) {
      slots.add(new Slot(type.fields().get(i), struct, struct.child(i)));
    }
  }

  /** The failure of a file that has no value for a required field. */
  public static SeracException lacksRequired(Field field) {
    return SeracException.invalid(
        "it lacks the required column %s (id %d), which has no default. Make the column optional, or map its name with schema.name-mapping.default.",
        field.name(), field.id());
  }

  /** Fills each column to its parent's size, for a batch of consecutive rows. */
  public void fill(long firstPosition) {
    for (Slot slot : slots) {
      Field field = slot.field();
      int size = slot.parent().size();
      if (field.id() == ReservedFields.POSITION.id()) {
        slot.column().resize(size);
        long[] positions = ((LongColumn) slot.column()).values();
        for (int row = 0; row < size; row++) {
          positions[row] = firstPosition + row;
        }
      } else {
        ColumnValues.fill(slot.column(), field.type(), request.valueOfAbsent(field), size);
        inheritNulls(slot.parent(), slot.column());
      }
    }
  }

  /** Makes a column, and any fields within it, null wherever its parent is. */
  public static void inheritNulls(StructColumn parent, Column column) {
    if (parent.mayHaveNulls()) {
      boolean[] nulls = column.nulls();
      for (int row = 0; row < parent.size(); row++) {
        nulls[row] |= parent.isNull(row);
      }
      if (column instanceof StructColumn struct) {
        struct.children().forEach(child -> inheritNulls(struct, child));
      }
    }
  }
}

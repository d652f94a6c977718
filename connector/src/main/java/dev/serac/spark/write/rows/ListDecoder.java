package dev.serac.spark.write.rows;

import dev.serac.schema.Field;
import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.ListColumn;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/**
 * Decodes arrays and maps. An array is its size, null flags and slots. A map is the length of its
 * array of keys, that array, and the array of its values.
 */
final class ListDecoder implements Decoder {
  private final List<DataType> partTypes;
  private final List<Decoder> parts = new ArrayList<>();

  /** Takes the type of an array's elements, or of a map's keys and of its values. */
  ListDecoder(List<DataType> partTypes, Type to, String name) {
    this.partTypes = partTypes;
    for (Field part : to.children()) {
      parts.add(Decoder.of(partTypes.get(parts.size()), part.type(), name + "." + part.name()));
    }
  }

  @Override
  public Column decode(Cells cells) {
    boolean map = parts.size() == 2;
    int[] arrays = new int[cells.count()];
    int[] lengths = new int[cells.count()];
    int total = 0;
    for (int i = 0; i < cells.count(); i++) {
      if (!cells.isNull(i)) {
        arrays[i] = cells.startOf(i) + (map ? Long.BYTES : 0);
        lengths[i] = (int) Cells.word(cells.data(), arrays[i]);
        total += lengths[i];
      }
    }
    Column elements = decodePart(0, cells.data(), arrays, lengths, total);
    if (map) {
      for (int i = 0; i < cells.count(); i++) {
        arrays[i] += lengths[i] == 0 ? 0 : (int) Cells.word(cells.data(), arrays[i] - Long.BYTES);
      }
      elements =
          new StructColumn(List.of(elements, decodePart(1, cells.data(), arrays, lengths, total)));
      elements.resize(total);
    }
    ListColumn lists = cells.shape(new ListColumn(elements));
    for (int i = 0, start = 0; i < cells.count(); start += lengths[i++]) {
      lists.starts()[i] = start;
      lists.lengths()[i] = lengths[i];
    }
    return lists;
  }

  private Column decodePart(int part, byte[] data, int[] arrays, int[] lengths, int total) {
    int width = LeafDecoder.slotWidth(partTypes.get(part));
    int[] containers = new int[total];
    int[] slots = new int[total];
    boolean[] nulls = new boolean[total];
    boolean anyNull = false;
    int next = 0;
    for (int i = 0; i < arrays.length; i++) {
      int flags = arrays[i] + Long.BYTES;
      int firstSlot = flags + Cells.flagBytes(lengths[i]);
      for (int element = 0; element < lengths[i]; element++, next++) {
        containers[next] = arrays[i];
        slots[next] = firstSlot + element * width;
        nulls[next] = Cells.flag(data, flags, element);
        anyNull |= nulls[next];
      }
    }
    return parts
        .get(part)
        .decode(new Cells(data, total, containers, slots, 0, anyNull ? nulls : null));
  }
}

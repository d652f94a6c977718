package dev.serac.spark.write.rows;

import dev.serac.error.SeracException;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.vector.Column;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.StructField;

/** Decodes rows and structs: null flags, then a slot of eight bytes for each field. */
final class StructDecoder implements Decoder {
  private static final int ABSENT = -1;

  private final int flagBytes;
  private final int[] ordinals;
  private final Column spread;
  private final List<Decoder> decoders = new ArrayList<>();

  StructDecoder(org.apache.spark.sql.types.StructType from, StructType to, String prefix) {
    flagBytes = Cells.flagBytes(from.size());
    spread = Column.empty(to);
    ordinals = match(from.fields(), to, prefix);
    for (int i = 0; i < ordinals.length; i++) {
      Field field = to.fields().get(i);
      decoders.add(
          ordinals[i] == ABSENT
              ? defaults(field, prefix)
              : Decoder.of(
                  from.fields()[ordinals[i]].dataType(), field.type(), prefix + field.name()));
    }
  }

  List<Column> decodeRows(byte[] data, int[] starts, int count) {
    long[] anyFlags = new long[flagBytes / Long.BYTES];
    for (int word = 0; word < anyFlags.length; word++) {
      for (int i = 0; i < count; i++) {
        anyFlags[word] |= Cells.word(data, starts[i] + word * Long.BYTES);
      }
    }
    List<Column> columns = new ArrayList<>(ordinals.length);
    for (int field = 0; field < ordinals.length; field++) {
      int ordinal = ordinals[field];
      boolean[] nulls = null;
      if (ordinal != ABSENT && (anyFlags[ordinal / Long.SIZE] & 1L << ordinal) != 0) {
        nulls = new boolean[count];
        for (int i = 0; i < count; i++) {
          nulls[i] = Cells.flag(data, starts[i], ordinal);
        }
      }
      int shift = flagBytes + ordinal * Long.BYTES;
      columns.add(decoders.get(field).decode(new Cells(data, count, starts, starts, shift, nulls)));
    }
    return columns;
  }

  @Override
  public Column decode(Cells cells) {
    int[] starts = new int[cells.count()];
    int count = 0;
    for (int i = 0; i < cells.count(); i++) {
      if (!cells.isNull(i)) {
        starts[count++] = cells.startOf(i);
      }
    }
    StructColumn present = new StructColumn(decodeRows(cells.data(), starts, count));
    present.resize(count);
    return count == cells.count() ? present : withNulls(present, cells);
  }

  /** Spreads the structs out, with nulls where the cells have them. */
  private Column withNulls(StructColumn present, Cells cells) {
    int nullRow = present.size();
    present.appendNull();
    int[] rows = new int[cells.count()];
    int next = 0;
    for (int i = 0; i < rows.length; i++) {
      rows[i] = cells.isNull(i) ? nullRow : next++;
    }
    spread.clear();
    spread.append(present, rows, 0, rows.length);
    return spread;
  }

  /** For each field of the struct, the position of the one that supplies it. */
  private static int[] match(StructField[] from, StructType to, String prefix) {
    Schema names = Schema.of(to);
    int[] ordinals = new int[to.fields().size()];
    Arrays.fill(ordinals, ABSENT);
    for (int ordinal = 0; ordinal < from.length; ordinal++) {
      String name = from[ordinal].name();
      int index =
          names.find(List.of(name)).map(path -> to.indexOf(path.field().id())).orElse(ABSENT);
      if (index == ABSENT) {
        throw SeracException.invalid(
            "There is no column %s%s among %s. Rename it, leave it out, or add it with the option mergeSchema.",
            prefix, name, to.fields().stream().map(Field::name).toList());
      }
      if (ordinals[index] != ABSENT) {
        throw SeracException.invalid(
            "The rows have column %s%s twice. Leave one out.", prefix, name);
      }
      ordinals[index] = ordinal;
    }
    return ordinals;
  }

  private static Decoder defaults(Field field, String prefix) {
    if (field.required() && field.writeDefault() == null) {
      throw SeracException.invalid(
          "The rows lack the required column %s%s. Add it to them.", prefix, field.name());
    }
    return Decoder.constant(field.type(), field.writeDefault());
  }
}

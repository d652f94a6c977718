package dev.serac.orc;

import dev.serac.error.Limit;
import dev.serac.vector.BytesColumn;
import java.io.IOException;
import java.util.Objects;
import org.apache.orc.OrcProto.ColumnEncoding;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.IntegerReader;

/** Decoders of strings and binaries. A stripe's dictionary becomes the column's. */
final class BytesDecoders {
  private BytesDecoders() {}

  static ValuesDecoder of(Stripe stripe, TypeDescription stored, BytesColumn column)
      throws IOException {
    int id = stored.getId();
    boolean padded = stored.getCategory() == TypeDescription.Category.CHAR;
    ColumnEncoding encoding = stripe.encoding(id);
    if (encoding.getKind() == ColumnEncoding.Kind.DIRECT
        || encoding.getKind() == ColumnEncoding.Kind.DIRECT_V2) {
      return direct(
          stripe.bytes(id, Kind.DATA), stripe.integers(id, Kind.LENGTH, false), padded, column);
    }
    BytesColumn dictionary = new BytesColumn();
    ValuesDecoder entries =
        direct(
            stripe.whole(id, Kind.DICTIONARY_DATA),
            stripe.wholeIntegers(id, Kind.LENGTH, false),
            padded,
            dictionary);
    IntegerReader ids = stripe.integers(id, Kind.DATA, false);
    int size = encoding.getDictionarySize();
    Limit.VALUES.check(size);
    return (from, to) -> {
      for (int read = dictionary.size(); read < size; read = dictionary.size()) {
        dictionary.resize(read + Math.min(size - read, ValuesDecoder.STEP));
        entries.decode(read, dictionary.size());
      }
      if (size > 0) {
        column.useDictionary(dictionary);
      }
      int[] values = column.ids();
      for (int row = from; row < to; row++) {
        values[row] = column.isNull(row) ? 0 : Objects.checkIndex((int) ids.next(), size);
      }
    };
  }

  private static ValuesDecoder direct(
      OrcStream data, IntegerReader storedLengths, boolean padded, BytesColumn column) {
    return (from, to) -> {
      int[] starts = column.starts();
      int[] lengths = column.lengths();
      int first = column.allocate(0);
      int end = first;
      for (int row = from; row < to; row++) {
        long length = column.isNull(row) ? 0 : storedLengths.next();
        starts[row] = end;
        lengths[row] = (int) Objects.checkIndex(length, Integer.MAX_VALUE - end);
        end += lengths[row];
      }
      data.appendTo(column, end - first);
      for (int row = from; padded && row < to; row++) {
        while (lengths[row] > 0 && column.data()[starts[row] + lengths[row] - 1] == ' ') {
          lengths[row]--;
        }
      }
    };
  }
}

package dev.serac.orc;

import dev.serac.error.Limit;
import dev.serac.format.AbsentFields;
import dev.serac.format.ReadRequest;
import dev.serac.schema.DecimalType;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.ListColumn;
import dev.serac.vector.StructColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.TypeDescription;
import org.apache.orc.TypeDescription.Category;
import org.apache.orc.impl.BitFieldReader;
import org.apache.orc.impl.IntegerReader;
import org.jspecify.annotations.Nullable;

/** Decodes the projected columns of one stripe, matching them by field id. */
final class StripeDecoder {
  private final Stripe stripe;
  private final Map<Integer, TypeDescription> columnsById;
  private final AbsentFields absent;
  private final StructColumn rows;
  private final ValuesDecoder fields;

  StripeDecoder(
      Stripe stripe,
      Map<Integer, TypeDescription> columnsById,
      ReadRequest request,
      StructColumn rows)
      throws IOException {
    this.stripe = stripe;
    this.columnsById = columnsById;
    this.absent = new AbsentFields(request);
    this.rows = rows;
    this.fields = struct(stripe.file().schema(), request.projection(), rows);
  }

  Batch next(int count, long firstPosition) throws IOException {
    rows.clear();
    rows.resize(count);
    fields.decode(0, count);
    absent.fill(firstPosition);
    return new Batch(count, rows.children());
  }

  /** Sizes a column and sets its nulls, then its values. Under a null struct nothing is stored. */
  private ValuesDecoder column(
      TypeDescription stored, Field field, Column column, @Nullable StructColumn parent)
      throws IOException {
    int id = stored.getId();
    BitFieldReader present = stripe.has(id, Kind.PRESENT) ? stripe.bits(id, Kind.PRESENT) : null;
    ValuesDecoder values = values(stored, field, column);
    return (from, to) -> {
      column.resize(to);
      if (present != null || (parent != null && parent.mayHaveNulls())) {
        boolean[] nulls = column.nulls();
        for (int row = from; row < to; row++) {
          nulls[row] =
              (parent != null && parent.isNull(row)) || (present != null && present.next() == 0);
        }
      }
      values.decode(from, to);
    };
  }

  private ValuesDecoder values(TypeDescription stored, Field field, Column column)
      throws IOException {
    Category category = stored.getCategory();
    Type type = field.type();
    if (category == Category.STRUCT && type instanceof StructType struct) {
      return struct(stored, struct, (StructColumn) column);
    }
    if (category == Category.STRUCT && type == Primitive.VARIANT) {
      return variant(stored, (StructColumn) column);
    }
    if ((category == Category.LIST && type instanceof ListType)
        || (category == Category.MAP && type instanceof MapType)) {
      return collection(stored, type, (ListColumn) column);
    }
    if (type instanceof DecimalType decimal) {
      if (category == Category.DECIMAL
          && stored.getScale() == decimal.scale()
          && stored.getPrecision() <= decimal.precision()) {
        return new DecimalDecoder(stripe, stored.getId(), decimal, column);
      }
    } else if (column instanceof BytesColumn bytes && OrcTypes.holdsBytes(category)) {
      return BytesDecoders.of(stripe, stored, bytes);
    } else if (NumberDecoders.canRead(category, type)) {
      return NumberDecoders.of(stripe, stored, type, column);
    }
    throw ReadRequest.mismatch(field, stored);
  }

  private ValuesDecoder struct(TypeDescription stored, StructType type, StructColumn struct)
      throws IOException {
    List<ValuesDecoder> children = new ArrayList<>();
    BitSet found = new BitSet();
    for (int i = 0; i < type.fields().size(); i++) {
      Field field = type.fields().get(i);
      TypeDescription child = columnsById.get(field.id());
      if (child != null
          && child.getParent().getId() == stored.getId()
          && OrcTypes.isStored(field)) {
        found.set(i);
        children.add(column(child, field, struct.child(i), struct));
      }
    }
    absent.add(type, struct, found);
    return all(children);
  }

  private ValuesDecoder variant(TypeDescription stored, StructColumn variants) throws IOException {
    List<ValuesDecoder> parts = new ArrayList<>();
    for (Field field : ColumnValues.parts(Primitive.VARIANT)) {
      TypeDescription part = stored.getChildren().get(stored.getFieldNames().indexOf(field.name()));
      parts.add(column(part, field, variants.child(parts.size()), variants));
    }
    return all(parts);
  }

  private ValuesDecoder collection(TypeDescription stored, Type type, ListColumn lists)
      throws IOException {
    IntegerReader lengths = stripe.integers(stored.getId(), Kind.LENGTH, false);
    Column elements = lists.elements();
    List<ValuesDecoder> parts = new ArrayList<>();
    for (int i = 0; i < type.children().size(); i++) {
      Column target = type instanceof MapType ? ((StructColumn) elements).child(i) : elements;
      parts.add(column(stored.getChildren().get(i), type.children().get(i), target, null));
    }
    ValuesDecoder contents = all(parts);
    return (from, to) -> {
      int end = elements.size();
      for (int row = from; row < to; row++) {
        long length = lists.isNull(row) ? 0 : lengths.next();
        lists.starts()[row] = end;
        lists.lengths()[row] = (int) Objects.checkIndex(length, Integer.MAX_VALUE - end);
        end += lists.lengths()[row];
      }
      for (int read = elements.size(); read < end; read = elements.size()) {
        Limit.VALUES.check(end);
        elements.resize(read + Math.min(end - read, ValuesDecoder.STEP));
        contents.decode(read, elements.size());
      }
    };
  }

  private static ValuesDecoder all(List<ValuesDecoder> parts) {
    return (from, to) -> {
      for (ValuesDecoder part : parts) {
        part.decode(from, to);
      }
    };
  }
}

package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Predicate;
import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.format.AbsentFields;
import dev.serac.format.ReadRequest;
import dev.serac.parquet.read.FileField.Shape;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.ListColumn;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The readers that a request needs of one file. */
final class ReadPlan {
  private final Footer footer;
  private final ReadRequest request;
  private final PageSource source;
  private final FieldIds ids;
  private final List<LeafReader> leaves = new ArrayList<>();
  private final Map<Integer, LeafReader> filterLeaves = new LinkedHashMap<>();
  private final AbsentFields absent;
  private final StructColumn output;
  private final @Nullable FieldReader[] columns;
  private final Filter filter;

  ReadPlan(Footer footer, ReadRequest request, PageSource source) {
    this.footer = footer;
    this.request = request;
    this.source = source;
    this.ids = FieldIds.of(footer.root(), request);
    this.absent = new AbsentFields(request);
    this.output = (StructColumn) Column.empty(request.projection());
    this.columns = readersOf(footer.root(), request.projection(), output);
    this.filter = bind(request.filter());
  }

  /** The columns of each batch. */
  StructColumn output() {
    return output;
  }

  /** The reader of a projected column, or null if the file lacks it. */
  @Nullable FieldReader column(int index) {
    return columns[index];
  }

  AbsentFields absent() {
    return absent;
  }

  List<LeafReader> leaves() {
    return leaves;
  }

  /** As much of the request's filter as the file's columns can decide. */
  Filter filter() {
    return filter;
  }

  /** The readers of the filter's fields, by id. A projected column's reader does both jobs. */
  Map<Integer, LeafReader> filterLeaves() {
    return filterLeaves;
  }

  private @Nullable FieldReader[] readersOf(
      FileField stored, StructType type, StructColumn target) {
    @Nullable FieldReader[] readers = new FieldReader[type.fields().size()];
    BitSet found = new BitSet();
    for (int i = 0; i < readers.length; i++) {
      Field field = type.fields().get(i);
      FileField part = field.type() == Primitive.UNKNOWN ? null : ids.find(field.id());
      if (part != null && part.levels().reached() == stored.levels().reached()) {
        readers[i] = readerOf(part, field, target.child(i));
        found.set(i);
      } else if (field.required()
          && !ReservedFields.isReserved(field.id())
          && request.valueOfAbsent(field) == null) {
        throw AbsentFields.lacksRequired(field);
      }
    }
    absent.add(type, target, found);
    return readers;
  }

  private FieldReader readerOf(FileField stored, Field field, Column target) {
    FieldReader reader = readerOf(stored, field.type(), target);
    return field.required() && stored.optional()
        ? new FieldReader.Required(field, stored, reader)
        : reader;
  }

  private FieldReader readerOf(FileField stored, Type type, Column target) {
    if (stored.isAlwaysNull() || type == Primitive.UNKNOWN) {
      return new FieldReader.OfNulls(anyLeafOf(stored), target);
    }
    Shape shape =
        switch (type.kind()) {
          case STRUCT, VARIANT -> Shape.STRUCT;
          case LIST -> Shape.LIST;
          case MAP -> Shape.MAP;
          default -> Shape.PRIMITIVE;
        };
    if (shape != stored.shape()) {
      throw Leaf.mismatch(stored, type);
    }
    if (target instanceof ListColumn lists) {
      FileField content = stored.children().get(0);
      FieldReader elements =
          shape == Shape.LIST
              ? readerOf(content, type.children().get(0), lists.elements())
              : tuple(content, content.children(), type.children(), lists.elements());
      return new FieldReader.OfList(stored, lists, elements);
    }
    if (target instanceof StructColumn struct) {
      return type instanceof StructType fields
          ? struct(stored, fields, struct)
          : variant(stored, struct);
    }
    return leaf(stored, type, target);
  }

  private FieldReader struct(FileField stored, StructType type, StructColumn target) {
    List<FieldReader> parts = new ArrayList<>();
    List<Column> filled = new ArrayList<>();
    @Nullable FieldReader[] readers = readersOf(stored, type, target);
    for (int i = 0; i < readers.length; i++) {
      FieldReader reader = readers[i];
      if (reader != null) {
        parts.add(reader);
        filled.add(target.child(i));
      }
    }
    if (parts.isEmpty()) {
      // Only the levels of some leaf can tell where the struct is null.
      parts.add(anyLeafOf(stored));
    }
    return new FieldReader.OfStruct(stored, target, parts, filled);
  }

  private FieldReader variant(FileField stored, StructColumn target) {
    FileField metadata = stored.child(ShreddedVariant.METADATA);
    FileField value = stored.child(ShreddedVariant.VALUE);
    if (metadata == null) {
      throw Leaf.mismatch(stored, Primitive.VARIANT);
    }
    if (value != null && !value.optional() && stored.children().size() == 2) {
      return tuple(stored, List.of(metadata, value), ColumnValues.VARIANT_PARTS, target);
    }
    StructType layout = new StructType(FileSummary.fieldsOf(stored, ids::assign));
    StructColumn parts = (StructColumn) Column.empty(layout);
    return new ShreddedVariant(layout, struct(stored, layout, parts), parts, target);
  }

  /** A struct whose fields are matched by their place. */
  private FieldReader tuple(
      FileField stored, List<FileField> parts, List<Field> fields, Column target) {
    StructColumn struct = (StructColumn) target;
    List<FieldReader> readers = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      readers.add(readerOf(parts.get(i), fields.get(i), struct.child(i)));
    }
    return new FieldReader.OfStruct(stored, struct, readers, struct.children());
  }

  private LeafReader anyLeafOf(FileField stored) {
    FileField cheapest =
        stored.leaves().stream()
            .min(Comparator.comparingInt(leaf -> leaf.levels().repetition()))
            .orElseThrow(() -> SeracException.corrupt("column %s has no fields", stored.name()));
    Leaf leaf = Leaf.asStored(cheapest);
    return add(new LeafReader(leaf, Column.empty(leaf.type()), source));
  }

  private LeafReader leaf(FileField stored, Type type, Column target) {
    return add(new LeafReader(new Leaf(stored, type, footer.calendar()), target, source));
  }

  private LeafReader add(LeafReader reader) {
    leaves.add(reader);
    return reader;
  }

  private Filter bind(Filter unbound) {
    if (unbound instanceof Predicate predicate) {
      return bindLeaf(predicate);
    }
    if (unbound instanceof Filter.Or or) {
      return Filter.or(or.parts().stream().map(this::bind).toList());
    }
    return unbound instanceof Filter.And and
        ? Filter.and(and.parts().stream().map(this::bind).toList())
        : unbound;
  }

  /** A filter has no NOT above its leaves, so taking a leaf as true can only keep more rows. */
  private Filter bindLeaf(Predicate predicate) {
    Term term = predicate.term();
    FileField stored = ids.find(term.fieldId());
    if (stored == null || stored.isAlwaysNull() || stored.levels().isRepeated()) {
      return Truth.TRUE;
    }
    if (stored.shape() != Shape.PRIMITIVE) {
      throw Leaf.mismatch(stored, term.sourceType());
    }
    int index = request.projection().indexOf(term.fieldId());
    filterLeaves.computeIfAbsent(
        term.fieldId(),
        id ->
            index >= 0
                    && columns[index] instanceof LeafReader projected
                    && projected.leaf().type().equals(term.sourceType())
                ? projected
                : leaf(stored, term.sourceType(), Column.empty(term.sourceType())));
    return predicate;
  }
}

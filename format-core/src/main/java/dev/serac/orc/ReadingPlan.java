package dev.serac.orc;

import dev.serac.error.SeracException;
import dev.serac.format.AbsentFields;
import dev.serac.format.ReadRequest;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.ListColumn;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.TypeDescription;
import org.apache.orc.TypeDescription.Category;
import org.apache.orc.impl.TypeUtils;

/** Which of a file's columns a projection needs, and how their vectors become its columns. */
final class ReadingPlan {
  private final Map<Integer, TypeDescription> columnsById;
  private final boolean[] included;
  private final AbsentFields absent;
  private final StructColumn rows;
  private final VectorReader reader;
  private final VectorizedRowBatch vectors;
  private final StructColumnVector root;

  ReadingPlan(
      TypeDescription schema,
      Map<Integer, TypeDescription> columnsById,
      ReadRequest request,
      int batchSize) {
    this.columnsById = columnsById;
    included = new boolean[schema.getMaximumId() + 1];
    absent = new AbsentFields(request);
    rows = (StructColumn) Column.empty(request.projection());
    reader = of(schema, Field.required(-1, "table", request.projection()), rows);
    vectors = new VectorizedRowBatch(schema.getChildren().size(), batchSize);
    for (int i = 0; i < vectors.cols.length; i++) {
      TypeDescription column = schema.getChildren().get(i);
      if (included[column.getId()]) {
        vectors.cols[i] =
            TypeUtils.createColumn(
                column, TypeDescription.RowBatchVersion.USE_DECIMAL64, batchSize);
      }
    }
    root = new StructColumnVector(0, vectors.cols);
  }

  /** A flag for each column of the file. */
  boolean[] included() {
    return included;
  }

  /** For the library to fill. */
  VectorizedRowBatch vectors() {
    return vectors;
  }

  /** The rows that {@link #vectors} holds. */
  Batch toBatch(long firstPosition) {
    rows.clear();
    reader.read(root, vectors.size);
    absent.fill(firstPosition);
    return new Batch(vectors.size, rows.children());
  }

  private VectorReader of(TypeDescription stored, Field field, Column column) {
    included[stored.getId()] = true;
    Category category = stored.getCategory();
    VectorReader values;
    if (category == Category.STRUCT && field.type() instanceof StructType struct) {
      values = struct(stored, struct, (StructColumn) column);
    } else if (category == Category.STRUCT && field.type() == Primitive.VARIANT) {
      values = variant(stored, (StructColumn) column);
    } else if (category == Category.LIST && field.type() instanceof ListType list) {
      values = list(stored, list, (ListColumn) column);
    } else if (category == Category.MAP && field.type() instanceof MapType map) {
      values = map(stored, map, (ListColumn) column);
    } else {
      values = LeafReaders.of(stored, field.type(), column);
    }
    if (values == null) {
      throw SeracException.invalid(
          "it holds field %s as %s, which cannot be read as %s. Check the table's schema and name mapping.",
          field.name(), stored, field.type());
    }
    return VectorReader.into(column, values);
  }

  private VectorReader struct(TypeDescription stored, StructType type, StructColumn struct) {
    List<VectorReader> children = new ArrayList<>();
    BitSet found = new BitSet();
    for (int i = 0; i < type.fields().size(); i++) {
      Field field = type.fields().get(i);
      TypeDescription child = columnsById.get(field.id());
      if (child != null
          && child.getParent().getId() == stored.getId()
          && OrcTypes.isStored(field)) {
        found.set(i);
        children.add(child(stored, child, field, struct.child(i)));
      }
    }
    absent.add(type, struct, found);
    return (vector, count) -> children.forEach(child -> child.read(vector, count));
  }

  private VectorReader variant(TypeDescription stored, StructColumn variants) {
    List<VectorReader> parts = new ArrayList<>();
    for (String name : List.of("metadata", "value")) {
      TypeDescription part = stored.getChildren().get(stored.getFieldNames().indexOf(name));
      Field field = Field.required(-1, name, Primitive.BINARY);
      parts.add(child(stored, part, field, variants.child(parts.size())));
    }
    return (vector, count) -> parts.forEach(part -> part.read(vector, count));
  }

  /** Reads one field out of its struct's vector. */
  private VectorReader child(
      TypeDescription stored, TypeDescription part, Field field, Column column) {
    int index =
        stored.getChildren().stream().map(TypeDescription::getId).toList().indexOf(part.getId());
    VectorReader values = of(part, field, column);
    return (vector, count) -> values.read(((StructColumnVector) vector).fields[index], count);
  }

  private VectorReader list(TypeDescription stored, ListType type, ListColumn lists) {
    VectorReader elements = of(stored.getChildren().get(0), type.element(), lists.elements());
    return (vector, count) -> {
      ListColumnVector source = (ListColumnVector) vector;
      readSlices(source, count, lists);
      elements.read(source.child, source.childCount);
    };
  }

  private VectorReader map(TypeDescription stored, MapType type, ListColumn maps) {
    StructColumn entries = (StructColumn) maps.elements();
    VectorReader keys = of(stored.getChildren().get(0), type.key(), entries.child(0));
    VectorReader values = of(stored.getChildren().get(1), type.value(), entries.child(1));
    return (vector, count) -> {
      MapColumnVector source = (MapColumnVector) vector;
      readSlices(source, count, maps);
      entries.resize(source.childCount);
      keys.read(source.keys, source.childCount);
      values.read(source.values, source.childCount);
    };
  }

  private static void readSlices(MultiValuedColumnVector vector, int count, ListColumn lists) {
    for (int row = 0; row < count; row++) {
      boolean isNull = lists.isNull(row);
      lists.starts()[row] = isNull ? 0 : (int) vector.offsets[row];
      lists.lengths()[row] = isNull ? 0 : (int) vector.lengths[row];
      Objects.checkFromIndexSize(lists.starts()[row], lists.lengths()[row], vector.childCount);
    }
  }
}

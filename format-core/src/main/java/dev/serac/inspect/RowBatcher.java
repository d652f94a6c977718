package dev.serac.inspect;

import dev.serac.filter.Filter;
import dev.serac.filter.RowFilter;
import dev.serac.format.BatchReader;
import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.ListType;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.ListColumn;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns whole rows into batches: first the filter's fields, then the rest for rows that match. */
final class RowBatcher {
  /** A row can hold statistics for hundreds of columns. */
  private static final int BATCH_SIZE = 1024;

  private interface Appender extends Consumer<@Nullable Object> {}

  private final Schema schema;
  private final RowFilter filter;
  private final StructColumn output;
  private final Appender appender;

  RowBatcher(Schema schema, StructType projection, Filter filter) {
    this.schema = schema;
    this.filter = RowFilter.of(filter);
    this.output = (StructColumn) Column.empty(projection);
    this.appender = appender(schema.struct(), projection, output);
  }

  private static Appender appender(Type whole, Type projected, Column column) {
    Consumer<List<?>> parts;
    if (whole instanceof StructType struct) {
      parts = structAppender(struct, projected, (StructColumn) column);
    } else if (whole instanceof ListType list) {
      ListColumn lists = (ListColumn) column;
      Appender element =
          appender(list.element().type(), projected.children().get(0).type(), lists.elements());
      parts =
          values -> {
            values.forEach(element);
            lists.appendLast(values.size());
          };
    } else {
      return value -> {
        if (value instanceof RowSource.Copy copy) {
          copy.appendTo(column);
        } else {
          ColumnValues.append(column, projected, value);
        }
      };
    }
    return value -> {
      if (value == null) {
        column.appendNull();
      } else {
        parts.accept((List<?>) value);
      }
    };
  }

  private static Consumer<List<?>> structAppender(
      StructType whole, Type projected, StructColumn column) {
    int[] positions = projected.children().stream().mapToInt(f -> whole.indexOf(f.id())).toArray();
    Appender[] children = new Appender[positions.length];
    for (int i = 0; i < children.length; i++) {
      Type type = whole.fields().get(positions[i]).type();
      children[i] = appender(type, projected.children().get(i).type(), column.child(i));
    }
    return values -> {
      column.appendPresent();
      for (int i = 0; i < children.length; i++) {
        children[i].accept(values.get(positions[i]));
      }
    };
  }

  BatchReader read(Stream<? extends List<?>> source) {
    Iterator<? extends List<?>> rows = source.iterator();
    return new BatchReader() {
      @Override
      public @Nullable Batch next() {
        output.clear();
        while (output.size() == 0 && rows.hasNext()) {
          appendMatches(rows);
        }
        return output.size() == 0 ? null : new Batch(output.size(), output.children());
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }

  private void appendMatches(Iterator<? extends List<?>> source) {
    List<List<?>> rows = new ArrayList<>();
    while (rows.size() < BATCH_SIZE && source.hasNext()) {
      rows.add(source.next());
    }
    int[] matches = IntStream.range(0, rows.size()).toArray();
    int count = filter.select(id -> column(schema.require(id), rows), matches, matches.length);
    for (int i = 0; i < count; i++) {
      appender.accept(rows.get(matches[i]));
    }
  }

  private Column column(FieldPath path, List<List<?>> rows) {
    List<Integer> positions = new ArrayList<>();
    Type parent = schema.struct();
    for (Field step : path.steps()) {
      positions.add(((StructType) parent).indexOf(step.id()));
      parent = step.type();
    }
    Column column = Column.empty(path.field().type());
    for (List<?> row : rows) {
      Object value = row;
      for (int position : positions) {
        value = value == null ? null : ((List<?>) value).get(position);
      }
      ColumnValues.append(column, path.field().type(), value);
    }
    return column;
  }
}

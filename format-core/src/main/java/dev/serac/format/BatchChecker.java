package dev.serac.format;

import dev.serac.error.SeracException;
import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.FixedType;
import dev.serac.schema.ListType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ListColumn;
import dev.serac.vector.Rows;
import dev.serac.vector.StructColumn;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Refuses what columns can hold but a schema forbids: nulls, and values of the wrong length. */
public final class BatchChecker {
  private static final int UUID_LENGTH = 16;

  private final Schema schema;
  private final String path;
  private final boolean reading;

  /** A checker for the batches that go to the file at {@code path}. */
  public BatchChecker(StructType type, String path) {
    this(type, path, false);
  }

  private BatchChecker(StructType type, String path, boolean reading) {
    this.reading = reading;
    this.schema = Schema.of(type);
    this.path = path;
  }

  /** The batches of the file at {@code path}, each of them checked. */
  public static BatchReader checked(BatchReader reader, StructType type, String path) {
    BatchChecker checker = new BatchChecker(type, path, true);
    return new BatchReader() {
      @Override
      public @Nullable Batch next() {
        Batch batch = reader.next();
        if (batch != null) {
          checker.check(batch);
        }
        return batch;
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }

  public void check(Batch batch) {
    check(schema.columns(), batch.columns(), () -> Rows.range(0, batch.size()));
  }

  /** The rows that count are worked out only for a column that may be at fault. */
  private void check(List<Field> fields, List<Column> columns, Supplier<int[]> rows) {
    for (int i = 0; i < fields.size(); i++) {
      check(fields.get(i), columns.get(i), rows);
    }
  }

  private void check(Field field, Column column, Supplier<int[]> rows) {
    if (field.required() && column.mayHaveNulls()) {
      checkPresent(field, column, rows.get());
    }
    Supplier<int[]> present = () -> Rows.withoutNulls(column, rows.get());
    Type type = field.type();
    if (type instanceof StructType) {
      check(type.children(), ((StructColumn) column).children(), present);
    } else if (column instanceof ListColumn lists) {
      Column elements = lists.elements();
      check(
          type.children(),
          type instanceof ListType ? List.of(elements) : ((StructColumn) elements).children(),
          () -> lists.elementsOf(rows.get()));
    } else if (type instanceof FixedType fixed) {
      checkLength(field, (BytesColumn) column, present.get(), fixed.length());
    } else if (type == Primitive.UUID) {
      checkLength(field, (BytesColumn) column, present.get(), UUID_LENGTH);
    }
  }

  private void checkPresent(Field field, Column column, int[] rows) {
    if (Rows.withoutNulls(column, rows).length < rows.length) {
      FieldPath name = schema.require(field.id());
      throw reading
          ? SeracException.invalid(
              "Cannot read %s: it has no value for the required column %s. Make the column optional with ALTER COLUMN ... DROP NOT NULL.",
              path, name)
          : SeracException.invalid(
              "Cannot write a null to the required column %s in %s. Give it a value, or drop its NOT NULL.",
              name, path);
    }
  }

  private void checkLength(Field field, BytesColumn column, int[] rows, int length) {
    for (int row : rows) {
      if (column.length(row) != length) {
        throw SeracException.invalid(
            "Cannot %s %d bytes %s the %s column %s in %s. Give it exactly %d.",
            reading ? "read" : "write",
            column.length(row),
            reading ? "from" : "to",
            field.type(),
            schema.require(field.id()),
            path,
            length);
      }
    }
  }
}

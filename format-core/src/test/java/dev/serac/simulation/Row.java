package dev.serac.simulation;

import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.Values;
import java.util.Comparator;
import java.util.List;

/** A row of the model. Updates raise its version, and the table may be partitioned by p and q. */
record Row(long id, long p, long q, long version) {
  static final Schema SCHEMA =
      Schema.of(
          Field.required(1, "id", Primitive.LONG),
          Field.required(2, "p", Primitive.INT),
          Field.required(3, "q", Primitive.LONG),
          Field.required(4, "version", Primitive.LONG));

  static final Comparator<Row> ORDER =
      Comparator.comparingLong(Row::id).thenComparingLong(Row::version).thenComparingLong(Row::p);

  static Row of(List<Object> values) {
    return new Row(
        (long) values.get(0),
        ((Number) values.get(1)).longValue(),
        (long) values.get(2),
        (long) values.get(3));
  }

  long get(int fieldId) {
    return new long[] {id, p, q, version}[fieldId - 1];
  }

  /** Columns that were added later are null. */
  List<Object> valuesIn(Schema schema) {
    return schema.columns().stream()
        .map(field -> field.required() ? Values.of(field.type(), get(field.id())) : null)
        .toList();
  }

  Row updated(long newP) {
    return new Row(id, newP, q, version + 1);
  }
}

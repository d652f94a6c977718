package dev.serac.format;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.schema.Field;
import dev.serac.schema.NameMapping;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.storage.InputFile;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to read from one file.
 *
 * @param projection the columns of each batch, matched by field id and promoted to these types. The
 *     reader fills {@link ReservedFields#POSITION} with each row's ordinal in the whole file.
 * @param filter rows that do not match may be left out. Its fields need not be projected.
 * @param constants identity partition values and the like, by field id, for fields the file lacks.
 *     A value may be null.
 * @param nameMapping field ids for a file without them
 * @param range ranges that share out a file's bytes share out its rows: ORC stripes and Avro blocks
 *     by where they start, and the rows of a Parquet row group in proportion
 */
public record ReadRequest(
    StructType projection,
    Filter filter,
    Map<Integer, @Nullable Object> constants,
    NameMapping nameMapping,
    InputFile.Range range,
    int batchSize,
    ReadCounters counters) {
  /** A batch of very wide rows ends early, at about this size. */
  public static final int BATCH_BYTES = Math.min(32 << 20, Limit.BLOCK_BYTES.max() / 8);

  public static final int DEFAULT_BATCH_SIZE = 4096;
  public static final InputFile.Range WHOLE_FILE = new InputFile.Range(0, Long.MAX_VALUE);

  /** Reads every row of a file that has field ids. */
  public static ReadRequest of(StructType projection) {
    return of(projection, Truth.TRUE);
  }

  public static ReadRequest of(StructType projection, Filter filter) {
    return new ReadRequest(
        projection,
        filter,
        Map.of(),
        NameMapping.EMPTY,
        WHOLE_FILE,
        DEFAULT_BATCH_SIZE,
        new ReadCounters());
  }

  /** The value of a field that the file lacks (spec, "Column Projection"). */
  public @Nullable Object valueOfAbsent(Field field) {
    return constants.containsKey(field.id()) ? constants.get(field.id()) : field.initialDefault();
  }

  /** The name mapping or, for a table without one, the projected fields' present names. */
  public NameMapping mappingOrNames() {
    return nameMapping.entries().isEmpty() ? NameMapping.of(projection) : nameMapping;
  }

  /** The failure of a read from a file that holds a field in a type it was not promoted from. */
  public static SeracException mismatch(Field field, Object storedType) {
    return SeracException.invalid(
        "it holds field %s as %s, which cannot be read as %s. Check the table's schema and name mapping.",
        field.name(), storedType, field.type());
  }
}

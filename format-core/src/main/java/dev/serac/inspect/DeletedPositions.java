package dev.serac.inspect;

import static dev.serac.schema.ReservedFields.DELETE_POSITION;

import dev.serac.data.read.DeleteLoader;
import dev.serac.data.read.FileReaders;
import dev.serac.data.read.Projections;
import dev.serac.error.Limit;
import dev.serac.filter.Filter;
import dev.serac.filter.RowFilter;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.LongColumn;
import dev.serac.vector.StructColumn;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one delete file gives to the {@code position_deletes} table.
 *
 * @param needed the projection, followed by the fields that only the filter uses
 * @param constants the values of the columns that the file does not store
 */
record DeletedPositions(
    Storage storage,
    ManifestEntry entry,
    StructType needed,
    Map<Integer, @Nullable Object> constants,
    Filter filter,
    StructType projection)
    implements Serializable {

  BatchReader open() {
    List<Field> own = needed.fields().stream().filter(f -> !constants.containsKey(f.id())).toList();
    StructType stored = Projections.widen(new StructType(own), StructType.of(DELETE_POSITION));
    BatchReader source =
        entry.file().isDeletionVector()
            ? vector()
            : FileReaders.open(storage, entry.file(), ReadRequest.of(stored));
    RowFilter matching = RowFilter.of(filter);
    Schema schema = Schema.of(needed);
    StructColumn filled = (StructColumn) Column.empty(needed);
    return new BatchReader() {
      @Override
      public @Nullable Batch next() {
        for (Batch read = source.next(); read != null; read = source.next()) {
          Batch rows = matching.retain(complete(read, stored, filled), schema);
          if (rows.size() > 0) {
            return ((StructColumn) Projections.narrow(rows.asStruct(), projection)).asBatch();
          }
        }
        return null;
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }

  private Batch complete(Batch read, StructType stored, StructColumn filled) {
    List<Column> columns = new ArrayList<>();
    for (Field field : needed.fields()) {
      Column column = filled.child(columns.size());
      if (constants.containsKey(field.id())) {
        ColumnValues.fill(column, field.type(), constants.get(field.id()), read.size());
      } else {
        column = read.column(stored.indexOf(field.id()));
      }
      columns.add(column);
    }
    return new Batch(read.size(), columns);
  }

  /** Batches of positions alone. */
  private BatchReader vector() {
    ContentFile file = entry.file();
    Limit.VALUES.check(file.path(), file.recordCount());
    LongStream.Builder all = LongStream.builder();
    DeleteLoader.positions(
            storage, Objects.requireNonNull(file.referencedDataFile()), List.of(entry))
        .forEach(0, Long.MAX_VALUE, all);
    PrimitiveIterator.OfLong positions = all.build().iterator();
    LongColumn column = new LongColumn();
    return new BatchReader() {
      @Override
      public @Nullable Batch next() {
        column.clear();
        while (column.size() < ReadRequest.DEFAULT_BATCH_SIZE && positions.hasNext()) {
          column.append(positions.nextLong());
        }
        return column.size() == 0 ? null : new Batch(column.size(), List.of(column));
      }

      @Override
      public void close() {}
    };
  }
}

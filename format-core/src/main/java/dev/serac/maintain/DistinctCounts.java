package dev.serac.maintain;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.data.read.TableRead;
import dev.serac.deletes.PuffinWriter;
import dev.serac.error.SeracException;
import dev.serac.filter.Truth;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.metadata.Change;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.StatisticsFile;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.Versions;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.scan.ScanTask;
import dev.serac.scan.TaskPlanner;
import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.storage.Environment;
import dev.serac.storage.Workers;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.LongColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongFunction;
import org.apache.datasketches.Family;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.SetOperation;
import org.apache.datasketches.theta.Union;
import org.apache.datasketches.theta.UpdateSketch;

/**
 * Estimates how many distinct values columns have, and records the sketches as a snapshot's
 * statistics (Puffin spec, "apache-datasketches-theta-v1").
 *
 * @param workers the workers for reading a number of bytes
 * @param parallelism how many tasks can run at once
 */
public record DistinctCounts(Table table, LongFunction<Workers> workers, int parallelism) {
  private static final String BLOB_TYPE = "apache-datasketches-theta-v1";

  /** Covers the named columns or, if there are none, all top-level primitive ones. */
  public StatisticsFile compute(Snapshot snapshot, List<String> names) {
    TableMetadata metadata = table.metadata();
    Schema schema = metadata.schemaOf(snapshot);
    List<Field> fields =
        names.isEmpty()
            ? schema.columns().stream().filter(field -> field.type().isOrdered()).toList()
            : names.stream().map(name -> countable(schema, name)).distinct().toList();
    Set<Integer> ids = Set.copyOf(fields.stream().map(Field::id).toList());
    TableRead read = TableRead.of(metadata, table.storage(), schema.select(ids), Truth.TRUE);
    List<ScanFile> files = Scan.of(metadata, table.storage(), snapshot).plan().files();
    List<List<byte[]>> parts =
        workers
            .apply(files.stream().mapToLong(found -> found.file().sizeInBytes()).sum())
            .map(
                new TaskPlanner(metadata.settings(), parallelism).planFinely(files),
                task -> sketch(read, task, fields));

    StatisticsFile file = write(snapshot, fields, parts);
    Committer.alter(
        table,
        latest -> {
          Versions.byId(latest, snapshot.id());
          return List.of(new Change.SetStatistics(file));
        });
    return file;
  }

  private static Field countable(Schema schema, String name) {
    FieldPath path =
        schema.find(List.of(name)).orElseGet(() -> schema.require(List.of(name.split("\\."))));
    if (path.isRepeated() || !path.field().type().isOrdered()) {
      throw SeracException.invalid(
          "Cannot count the distinct values of %s, of type %s. Name primitive columns outside lists and maps.",
          path, path.field().type());
    }
    return path.field();
  }

  private static List<byte[]> sketch(TableRead read, ScanTask task, List<Field> fields) {
    Schema projection = Schema.of(read.projection());
    List<UpdateSketch> sketches =
        fields.stream().map(f -> UpdateSketch.builder().setFamily(Family.ALPHA).build()).toList();
    try (BatchReader rows =
        BatchReader.concat(task.splits(), split -> read.open(split, new ReadCounters()))) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int i = 0; i < fields.size(); i++) {
          Field field = fields.get(i);
          add(sketches.get(i), field.type(), batch.column(projection, field.id()));
        }
      }
    }
    return sketches.stream().map(sketch -> sketch.compact().toByteArray()).toList();
  }

  /** The library hashes a number as its little-endian bytes, which are the spec's for it too. */
  private static void add(UpdateSketch sketch, Type type, Column column) {
    boolean storedAsEncoded = type.kind() != Type.Kind.DECIMAL && type.kind() != Type.Kind.BOOLEAN;
    int[] single = new int[1];
    for (int row = 0; row < column.size(); row++) {
      if (column.isNull(row)) {
        continue;
      }
      if (!storedAsEncoded) {
        Object value = Objects.requireNonNull(ColumnValues.get(column, type, row));
        sketch.update(Values.toBinary(value).toArray());
      } else if (column instanceof LongColumn longs) {
        sketch.update(longs.values()[row]);
      } else if (column instanceof IntColumn ints) {
        single[0] = ints.values()[row];
        sketch.update(single);
      } else {
        BytesColumn bytes = (BytesColumn) column;
        int start = bytes.start(row);
        sketch.update(Arrays.copyOfRange(bytes.data(), start, start + bytes.length(row)));
      }
    }
  }

  private StatisticsFile write(Snapshot snapshot, List<Field> fields, List<List<byte[]>> parts) {
    String path =
        table.metadata().metadataPath(snapshot.id() + "-" + Environment.newId() + ".stats");
    List<StatisticsFile.Blob> blobs = new ArrayList<>();
    try (PuffinWriter puffin = new PuffinWriter(table.storage().create(path))) {
      for (Field field : fields) {
        Union union = SetOperation.builder().buildUnion();
        parts.forEach(part -> union.union(Memory.wrap(part.get(blobs.size()))));
        CompactSketch sketch = union.getResult();
        List<Integer> id = List.of(field.id());
        Map<String, String> ndv = Map.of("ndv", Long.toString((long) sketch.getEstimate()));
        long sequenceNumber = snapshot.sequenceNumber();
        puffin.add(BLOB_TYPE, id, snapshot.id(), sequenceNumber, ndv, sketch.toByteArray());
        blobs.add(new StatisticsFile.Blob(BLOB_TYPE, snapshot.id(), sequenceNumber, id, ndv));
      }
      PuffinWriter.Lengths lengths = puffin.finish();
      return new StatisticsFile(snapshot.id(), path, lengths.file(), lengths.footer(), blobs);
    }
  }
}

package dev.serac.manifest;

import dev.serac.avro.AvroReader;
import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.format.ReadRequest;
import dev.serac.partition.PartitionSpec;
import dev.serac.schema.StructType;
import dev.serac.storage.InputFile;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** One pass over a manifest, which collects some of its fields and feeds some bounds. */
final class ManifestDecoder {
  private static final int ANY_VERSION = 3;
  private static final int[] ALL_ROWS =
      IntStream.range(0, ReadRequest.DEFAULT_BATCH_SIZE).toArray();

  /** Many threads fetch manifests, but more decoders than cores would only take memory and time. */
  private static final Semaphore CORES = new Semaphore(Runtime.getRuntime().availableProcessors());

  private final PartitionSpec spec;
  private final List<EntryField> projected;
  private final List<EntryField> collected;
  private final List<FileBounds> bounds;
  private final Map<EntryField, Column> columns = new EnumMap<>(EntryField.class);
  private StructType partitionType;
  private int size;

  /**
   * Prepares a pass.
   *
   * @param entries whether to collect the entries
   * @param statistics whether those keep their statistics
   */
  ManifestDecoder(
      PartitionSpec spec,
      StructType partitionType,
      boolean entries,
      boolean statistics,
      List<FileBounds> bounds) {
    this.spec = spec;
    this.partitionType = partitionType;
    this.bounds = bounds;
    this.collected =
        Arrays.stream(EntryField.values())
            .filter(field -> entries && field != EntryField.BLOCK_SIZE)
            .filter(field -> statistics || !field.isStatistic())
            .toList();
    this.projected =
        Arrays.stream(EntryField.values())
            .filter(field -> collected.contains(field) || (!bounds.isEmpty() && prunes(field)))
            .toList();
  }

  private static boolean prunes(EntryField field) {
    return field.isStatistic() && field != EntryField.COLUMN_SIZES;
  }

  /** Reads a file, decoding statistics only for {@code fieldIds} unless that is null. */
  void read(InputFile file, @Nullable Set<Integer> fieldIds) {
    try (AvroReader reader = AvroReader.open(file, this::request, fieldIds)) {
      CORES.acquireUninterruptibly();
      try {
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          add(byField(batch.columns()), batch.size());
        }
      } finally {
        CORES.release();
      }
    }
  }

  private void add(Map<EntryField, Column> batch, int rows) {
    columns.forEach(
        (field, column) ->
            column.append(Objects.requireNonNull(batch.get(field)), ALL_ROWS, 0, rows));
    bounds.forEach(builder -> builder.add(batch, rows));
    size += rows;
    Limit.VALUES.check(size);
    Limit.BLOCK_BYTES.check(columns.values().stream().mapToLong(Column::retainedBytes).sum());
  }

  private ReadRequest request(Schema stored) {
    partitionType = StoredPartition.typeIn(stored, spec, partitionType);
    for (EntryField field : collected) {
      columns.put(
          field,
          Column.empty(field == EntryField.PARTITION ? partitionType : field.field().type()));
    }
    return ReadRequest.of(EntryField.entryType(projected, partitionType, ANY_VERSION));
  }

  private Map<EntryField, Column> byField(List<Column> entry) {
    List<Column> flat = new ArrayList<>(entry);
    StructColumn file = (StructColumn) flat.remove(flat.size() - 1);
    flat.addAll(file.children());
    Map<EntryField, Column> decoded = new EnumMap<>(EntryField.class);
    for (int i = 0; i < flat.size(); i++) {
      decoded.put(projected.get(i), flat.get(i));
    }
    return decoded;
  }

  /** The collected entries. An Avro file cut between blocks looks whole, so they are counted. */
  EntryColumns entries(ManifestFile expected) {
    long listed = expected.knownLiveFiles();
    if (size < listed) {
      throw SeracException.corrupt("it has %d entries, but %d live ones are listed", size, listed);
    }
    return new EntryColumns(size, partitionType, columns);
  }
}

package dev.serac.manifest;

import dev.serac.error.SeracException;
import dev.serac.filter.Bounds;
import dev.serac.filter.Containers;
import dev.serac.filter.Term;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileMetrics;
import dev.serac.manifest.ContentFile.Content;
import dev.serac.manifest.ManifestEntry.Status;
import dev.serac.partition.Partition;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Transform;
import dev.serac.schema.Bytes;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.StructColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A manifest in columnar form, for one thread. As containers, its entries have the bounds of their
 * partitions and of the fields of the filter that it was read for.
 */
public final class Manifest implements Containers {
  private final ManifestFile file;
  private final PartitionSpec spec;
  private final EntryColumns columns;
  private final Map<Integer, Bounds> bounds;
  private final @Nullable Set<Integer> statistics;
  private long @Nullable [] inheritedRowIds;
  private @Nullable Partition lastPartition;

  /** Entries get statistics for the field ids in {@code statistics}, or for all if it is null. */
  Manifest(
      ManifestFile file,
      PartitionSpec spec,
      EntryColumns columns,
      Map<Integer, Bounds> bounds,
      @Nullable Set<Integer> statistics) {
    this.file = file;
    this.spec = spec;
    this.columns = columns;
    this.bounds = bounds;
    this.statistics = statistics;
  }

  @Override
  public int size() {
    return columns.size();
  }

  /** The rows of the entries that are not deleted, in a set that the caller may change. */
  public BitSet live() {
    return columns.live();
  }

  public int specId() {
    return spec.id();
  }

  public Status status(int row) {
    return columns.status(row);
  }

  private boolean isLive(int row) {
    return status(row) != Status.DELETED;
  }

  public String path(int row) {
    return Objects.requireNonNull(columns.text(EntryField.PATH, row));
  }

  @Override
  public List<Bounds> boundsOf(Term term) {
    List<Bounds> known = new ArrayList<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      Type type = columns.partitionType().fields().get(i).type();
      if (field.derivesFrom(term.fieldId(), term.sourceType(), type)) {
        known.add(Bounds.ofValues(field.transform(), type, tuples().child(i)));
      }
    }
    Bounds own = bounds.get(term.fieldId());
    if (own != null) {
      known.add(own);
    }
    return known;
  }

  /** All entries, deleted ones too. */
  public List<ManifestEntry> entries() {
    return IntStream.range(0, size()).mapToObj(this::entry).toList();
  }

  /** One entry, with what it inherits from the manifest list. */
  public ManifestEntry entry(int row) {
    Status status = status(row);
    long dataSequenceNumber = sequenceNumber(EntryField.SEQUENCE_NUMBER, row);
    check(status != Status.EXISTING || dataSequenceNumber >= 0, row, "has no sequence number");
    return new ManifestEntry(
        status,
        snapshotId(row),
        dataSequenceNumber,
        sequenceNumber(EntryField.FILE_SEQUENCE_NUMBER, row),
        contentFile(row));
  }

  /** One field of an entry as a single value, inherited or else exactly as it is stored. */
  public @Nullable Object value(EntryField field, int row) {
    return switch (field) {
      case SNAPSHOT_ID -> snapshotId(row);
      case SEQUENCE_NUMBER, FILE_SEQUENCE_NUMBER -> EntryField.assigned(sequenceNumber(field, row));
      case CONTENT -> columns.content(row).code();
      case FORMAT -> columns.format(row).name();
      case FIRST_ROW_ID -> firstRowId(row);
      default -> columns.value(field, row);
    };
  }

  /** Appends an entry's map of one statistic to a column of that field's type, without boxing. */
  public void copyStatistic(EntryField field, int row, Column target) {
    Column maps = columns.column(field);
    if (maps == null) {
      target.appendNull();
    } else {
      target.append(maps, new int[] {row}, 0, 1);
    }
  }

  private long snapshotId(int row) {
    return columns.number(EntryField.SNAPSHOT_ID, row, file.addedSnapshotId());
  }

  /** A commit's sequence number goes to the files it adds, and those of version 1 all have zero. */
  private long sequenceNumber(EntryField field, int row) {
    boolean inherits = status(row) == Status.ADDED || file.sequenceNumber() == 0;
    return columns.number(field, row, inherits ? file.sequenceNumber() : ManifestEntry.UNASSIGNED);
  }

  private ContentFile contentFile(int row) {
    ContentFile found =
        new ContentFile(
            columns.content(row),
            path(row),
            columns.format(row),
            partition(row),
            metrics(row),
            equalityIds(row),
            (Integer) columns.value(EntryField.SORT_ORDER_ID, row),
            firstRowId(row),
            columns.text(EntryField.REFERENCED_DATA_FILE, row),
            blob(row),
            (Bytes) columns.value(EntryField.KEY_METADATA, row));
    check(found.isData() != file.holdsDeletes(), row, "is in the wrong kind of manifest");
    check(
        found.content() != Content.EQUALITY_DELETES || !found.equalityIds().isEmpty(),
        row,
        "names no equality fields");
    check(
        !found.isDeletionVector() || (found.blob() != null && found.referencedDataFile() != null),
        row,
        "is a deletion vector without its offset or data file");
    return found;
  }

  private void check(boolean sound, int row, String fault) {
    if (!sound) {
      throw SeracException.inFile(
          file.path(), SeracException.corrupt("the entry for %s %s", path(row), fault));
    }
  }

  private FileMetrics metrics(int row) {
    return new FileMetrics(
        columns.number(EntryField.RECORD_COUNT, row, 0),
        columns.number(EntryField.FILE_SIZE, row, 0),
        statistics(row),
        columns.numbers(EntryField.SPLIT_OFFSETS, row));
  }

  /** A file's statistics, for the fields that this manifest was read with. */
  public Map<Integer, ColumnMetrics> statistics(int row) {
    return statistics != null && statistics.isEmpty()
        ? Map.of()
        : StatisticMaps.metrics(
            columns::column, row, id -> statistics == null || statistics.contains(id));
  }

  private List<Integer> equalityIds(int row) {
    return columns.content(row) == Content.EQUALITY_DELETES
        ? columns.numbers(EntryField.EQUALITY_IDS, row).stream().map(Long::intValue).toList()
        : List.of();
  }

  private ContentFile.@Nullable Blob blob(int row) {
    long offset = columns.number(EntryField.CONTENT_OFFSET, row, -1);
    long length = columns.number(EntryField.CONTENT_SIZE, row, -1);
    return offset < 0 || length < 0 ? null : new ContentFile.Blob(offset, length);
  }

  /** A file's partition. Neighbours in one partition share the object. */
  public Partition partition(int row) {
    List<@Nullable Object> values = new ArrayList<>(spec.fields().size());
    for (int i = 0; i < spec.fields().size(); i++) {
      Type type = columns.partitionType().fields().get(i).type();
      Object value = ColumnValues.get(tuples().child(i), type, row);
      // The table's type for the result of an unknown transform is string.
      boolean asText = spec.fields().get(i).transform() instanceof Transform.Unknown;
      values.add(value != null && asText ? Bytes.utf8(Values.toText(type, value)) : value);
    }
    if (lastPartition == null || !lastPartition.values().equals(values)) {
      lastPartition = new Partition(spec.id(), values);
    }
    return lastPartition;
  }

  private StructColumn tuples() {
    return (StructColumn) Objects.requireNonNull(columns.column(EntryField.PARTITION));
  }

  /** Live files without a first row id take consecutive ranges, from the manifest's own. */
  private @Nullable Long firstRowId(int row) {
    Long first = file.firstRowId();
    if (first == null || file.holdsDeletes() || !inheritsRowId(row)) {
      return (Long) columns.value(EntryField.FIRST_ROW_ID, row);
    }
    if (inheritedRowIds == null) {
      inheritedRowIds = new long[size()];
      long next = first;
      for (int i = 0; i < size(); i++) {
        inheritedRowIds[i] = next;
        next += inheritsRowId(i) ? columns.number(EntryField.RECORD_COUNT, i, 0) : 0;
      }
    }
    return inheritedRowIds[row];
  }

  private boolean inheritsRowId(int row) {
    return isLive(row) && columns.isNull(EntryField.FIRST_ROW_ID, row);
  }
}

package dev.serac.data.read;

import dev.serac.deletes.Positions;
import dev.serac.filter.Filter;
import dev.serac.filter.Predicate;
import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.PartitionSpec;
import dev.serac.scan.Split;
import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.NameMapping;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.storage.Storage;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to read from a table's splits, in a form that travels to executors.
 *
 * @param allFields every field that the table has had, since deletes may use dropped ones
 * @param projection the columns of each batch. It may hold the metadata columns of {@link
 *     ReservedFields}; with {@code _deleted}, dead rows are flagged instead of left out.
 * @param filter rows that do not match may be left out
 */
public record TableRead(
    Storage storage,
    Schema allFields,
    Map<Integer, PartitionSpec> specs,
    NameMapping nameMapping,
    StructType projection,
    Filter filter,
    int batchSize)
    implements Serializable {
  private static final StructType POSITION = StructType.of(ReservedFields.POSITION);

  public static TableRead of(
      TableMetadata table, Storage storage, StructType projection, Filter filter) {
    Map<Integer, PartitionSpec> specs = new HashMap<>();
    table.specs().forEach(spec -> specs.put(spec.id(), spec));
    return new TableRead(
        storage,
        table.allFields(),
        specs,
        table.nameMapping(),
        projection,
        filter,
        ReadRequest.DEFAULT_BATCH_SIZE);
  }

  public TableRead withProjection(StructType columns) {
    return new TableRead(storage, allFields, specs, nameMapping, columns, filter, batchSize);
  }

  public TableRead withBatchSize(int rows) {
    return new TableRead(storage, allFields, specs, nameMapping, projection, filter, rows);
  }

  /** This read, where rows that fail another filter may be left out too. */
  public TableRead narrow(Filter other) {
    return new TableRead(
        storage, allFields, specs, nameMapping, projection, Filter.and(filter, other), batchSize);
  }

  /** The live rows of a split. */
  public BatchReader open(Split split, ReadCounters counters) {
    return openWithout(split, Positions.of(), counters);
  }

  /** The live rows of a split, less those at some positions of its file. */
  public BatchReader openWithout(Split split, Positions alsoDead, ReadCounters counters) {
    List<ManifestEntry> deletes = split.source().deletes();
    boolean hasDeadPositions = alsoDead.count() > 0;
    ReadRequest request = request(split, deletes, hasDeadPositions, counters);
    DeadRows dead =
        deletes.isEmpty() && !hasDeadPositions
            ? null
            : new DeadRows(storage, split.file(), deletes, alsoDead, request.projection());
    return read(split, request, dead, null);
  }

  /** The rows that are live under a split's own deletes, and that later ones remove. */
  public BatchReader openDeletedBy(Split split, List<ManifestEntry> later, ReadCounters counters) {
    List<ManifestEntry> earlier = split.source().deletes();
    List<ManifestEntry> both = Stream.concat(earlier.stream(), later.stream()).toList();
    ReadRequest request = request(split, both, false, counters);
    return read(
        split,
        request,
        new DeadRows(storage, split.file(), earlier, Positions.of(), request.projection()),
        new DeadRows(storage, split.file(), later, Positions.of(), request.projection()));
  }

  /** The rows of a split at some positions of its file, whatever deletes apply to them. */
  public BatchReader openOnly(Split split, Positions wanted, ReadCounters counters) {
    ReadRequest request = request(split, List.of(), true, counters);
    return read(
        split,
        request,
        new DeadRows(storage, split.file(), List.of(), Positions.of(), request.projection()),
        new DeadRows(storage, split.file(), List.of(), wanted, request.projection()));
  }

  private BatchReader read(
      Split split, ReadRequest request, @Nullable DeadRows dropped, @Nullable DeadRows wanted) {
    BatchReader rows = FileReaders.open(storage, split.file(), request);
    return new SplitReader(rows, request, projection, split.source().entry(), dropped, wanted);
  }

  private ReadRequest request(
      Split split, List<ManifestEntry> deletes, boolean hasDeadPositions, ReadCounters counters) {
    Filter pushed = split.source().allRowsMatch() ? Truth.TRUE : filterOnStoredValues();
    PartitionSpec spec = Objects.requireNonNull(specs.get(split.file().partition().specId()));
    Map<Integer, @Nullable Object> constants = Constants.of(split.file(), spec, projection, pushed);
    List<Field> stored =
        projection.fields().stream().filter(field -> !constants.containsKey(field.id())).toList();
    StructType type = withWhatDeletesNeed(new StructType(stored), deletes);
    for (int fieldId : pushed.fieldIds()) {
      // Only the fields of a projection bring their defaults to the file's reader.
      if (allFields.require(fieldId).steps().stream()
          .anyMatch(step -> step.initialDefault() != null)) {
        type = Projections.widen(type, allFields.select(Set.of(fieldId)));
      }
    }
    if (hasDeadPositions || projection.indexOf(ReservedFields.ROW_ID.id()) >= 0) {
      type = Projections.widen(type, POSITION);
    }
    return new ReadRequest(
        type, pushed, constants, nameMapping, split.range(), batchSize, counters);
  }

  private StructType withWhatDeletesNeed(StructType type, List<ManifestEntry> deletes) {
    boolean byPosition = false;
    Set<Integer> keyIds = new HashSet<>();
    for (ManifestEntry delete : deletes) {
      if (delete.file().content() == ContentFile.Content.EQUALITY_DELETES) {
        KeyFields.check(delete.file(), allFields);
        keyIds.addAll(delete.file().equalityIds());
      } else {
        byPosition = true;
      }
    }
    StructType keyed = keyIds.isEmpty() ? type : Projections.widen(type, allFields.select(keyIds));
    return byPosition ? Projections.widen(keyed, POSITION) : keyed;
  }

  /**
   * Leaves out the conditions that a file's reader would misjudge: those on metadata columns, and
   * on fields whose default is not one constant for the whole file.
   */
  private Filter filterOnStoredValues() {
    List<Filter> conjuncts = filter.conjuncts();
    List<Filter> kept =
        conjuncts.stream()
            .filter(part -> part.predicates().stream().allMatch(this::isOnStoredValues))
            .toList();
    return kept.size() == conjuncts.size() ? filter : Filter.and(kept);
  }

  private boolean isOnStoredValues(Predicate predicate) {
    Term term = predicate.term();
    List<Field> steps = allFields.find(term.fieldId()).map(FieldPath::steps).orElse(List.of());
    if (steps.stream().allMatch(step -> step.initialDefault() == null)) {
      return !steps.isEmpty();
    }
    return steps.size() == 1 && steps.get(0).type().equals(term.sourceType());
  }
}

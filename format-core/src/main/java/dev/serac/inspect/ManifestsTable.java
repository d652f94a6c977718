package dev.serac.inspect;

import static dev.serac.schema.Field.optional;
import static dev.serac.schema.Field.required;
import static dev.serac.schema.Primitive.BINARY;
import static dev.serac.schema.Primitive.BOOLEAN;
import static dev.serac.schema.Primitive.INT;
import static dev.serac.schema.Primitive.LONG;
import static dev.serac.schema.Primitive.STRING;

import dev.serac.filter.Filter;
import dev.serac.filter.RowFilter;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.ManifestFile.Count;
import dev.serac.manifest.ManifestFile.FieldSummary;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.partition.Transform;
import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.LongColumn;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of one snapshot's manifest list, or of every snapshot's. */
record ManifestsTable(boolean allSnapshots) implements Definition, Serializable {
  private static final Field REFERENCE = required(18, "reference_snapshot_id", LONG);

  @Override
  public StructType type() {
    StructType summary =
        StructType.of(
            required(10, "contains_null", BOOLEAN),
            Field.of(11, "contains_nan", BOOLEAN, allSnapshots),
            optional(12, "lower_bound", STRING),
            optional(13, "upper_bound", STRING));
    List<Field> fields =
        new ArrayList<>(
            List.of(
                required(14, "content", INT),
                required(1, "path", STRING),
                required(2, "length", LONG),
                Field.of(3, "partition_spec_id", INT, !allSnapshots),
                Field.of(4, "added_snapshot_id", LONG, !allSnapshots),
                Field.of(5, "added_data_files_count", INT, !allSnapshots),
                Field.of(6, "existing_data_files_count", INT, !allSnapshots),
                Field.of(7, "deleted_data_files_count", INT, !allSnapshots),
                required(15, "added_delete_files_count", INT),
                required(16, "existing_delete_files_count", INT),
                required(17, "deleted_delete_files_count", INT),
                Field.of(8, "partition_summaries", ListType.of(9, summary, true), !allSnapshots)));
    if (allSnapshots) {
      fields.addAll(List.of(REFERENCE, optional(19, "key_metadata", BINARY)));
    }
    return new StructType(fields);
  }

  @Override
  public List<RowSource> sources(Inspection request) {
    Manifests manifests = request.manifests();
    Stream<Snapshot> snapshots =
        allSnapshots
            ? referenced(request.table().snapshots(), request.filter())
            : Stream.ofNullable(request.snapshot());
    return snapshots.map(snapshot -> source(manifests, snapshot)).toList();
  }

  private static Stream<Snapshot> referenced(List<Snapshot> snapshots, Filter filter) {
    List<Filter> conditions =
        filter.conjuncts().stream()
            .filter(part -> part.fieldIds().equals(Set.of(REFERENCE.id())))
            .toList();
    LongColumn ids = new LongColumn();
    snapshots.forEach(snapshot -> ids.append(snapshot.id()));
    int[] matches = IntStream.range(0, snapshots.size()).toArray();
    int count = RowFilter.of(Filter.and(conditions)).select(id -> ids, matches, matches.length);
    return Arrays.stream(matches, 0, count).mapToObj(snapshots::get);
  }

  private RowSource source(Manifests manifests, Snapshot snapshot) {
    return RowSource.ofRows(
        0,
        () ->
            manifests.list(snapshot).stream()
                .map(file -> row(manifests, manifests.completed(file), snapshot)));
  }

  private List<?> row(Manifests manifests, ManifestFile file, Snapshot snapshot) {
    boolean deletes = file.holdsDeletes();
    List<@Nullable Object> row = new ArrayList<>();
    row.addAll(
        List.of(
            deletes ? 1 : 0, file.path(), file.length(), file.specId(), file.addedSnapshotId()));
    List<Count> counts = List.of(file.added(), file.existing(), file.deleted());
    counts.forEach(count -> row.add(deletes ? 0 : count.knownFiles()));
    counts.forEach(count -> row.add(deletes ? count.knownFiles() : 0));
    row.addAll(Arrays.asList(summaries(manifests, file), snapshot.id(), null));
    return row;
  }

  private List<List<?>> summaries(Manifests manifests, ManifestFile file) {
    List<Field> fields = manifests.partitionType(file).fields();
    List<List<?>> rows = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      FieldSummary summary = file.partitions().get(i);
      Transform transform = manifests.spec(file).fields().get(i).transform();
      Type type = fields.get(i).type();
      rows.add(
          Arrays.asList(
              summary.containsNull(),
              // Where the column cannot be null, only floating-point values may hide a NaN.
              (allSnapshots && summary.containsNaN() == null)
                  ? Boolean.valueOf(type.isFloatingPoint())
                  : summary.containsNaN(),
              text(transform, type, summary.lowerBound()),
              text(transform, type, summary.upperBound())));
    }
    return rows;
  }

  private static String text(Transform transform, Type type, @Nullable Bytes bound) {
    return transform.toText(type, Values.fromBound(type, bound));
  }
}

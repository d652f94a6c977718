package dev.serac.inspect;

import dev.serac.filter.Pruner;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.manifest.PartitionSummaries;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.partition.Transform;
import dev.serac.schema.Field;
import dev.serac.schema.StructType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The column that shows partitions of every spec in one struct.
 *
 * @param type has ids from {@code firstId}, above those of manifests and of the table's columns
 * @param positions for each spec, where each of its fields lies in the struct, or -1
 */
public record PartitionColumn(int firstId, StructType type, Map<Integer, List<Integer>> positions)
    implements Serializable {
  public static PartitionColumn of(TableMetadata table) {
    StructType union = table.unionPartitionType();
    int firstId = Math.max(PartitionSpec.FIRST_FIELD_ID, table.schema().highestFieldId() + 1);
    List<Field> fields = new ArrayList<>();
    union.fields().forEach(field -> fields.add(field.withId(firstId + fields.size())));
    Map<Integer, List<Integer>> positions = new HashMap<>();
    for (PartitionSpec spec : table.specs()) {
      positions.put(
          spec.id(), spec.fields().stream().map(field -> union.indexOf(field.fieldId())).toList());
    }
    return new PartitionColumn(firstId, new StructType(fields), positions);
  }

  /** The least id that later columns may take. */
  int nextId() {
    return firstId + type.fields().size();
  }

  /** The column, unless the table was never partitioned. */
  Stream<Field> field(int id) {
    return type.fields().isEmpty()
        ? Stream.empty()
        : Stream.of(Field.required(id, "partition", type));
  }

  public List<@Nullable Object> valueOf(Partition partition) {
    @Nullable Object[] values = new Object[type.fields().size()];
    List<Integer> places = positionsIn(partition.specId());
    for (int i = 0; i < places.size(); i++) {
      if (places.get(i) >= 0) {
        values[places.get(i)] = partition.values().get(i);
      }
    }
    return Arrays.asList(values);
  }

  List<Integer> positionsIn(int specId) {
    return Objects.requireNonNull(positions.get(specId));
  }

  /** Leaves out the manifests that the filter's conditions on this column rule out. */
  List<ManifestFile> prune(List<ManifestFile> files, Inspection request) {
    Manifests manifests = request.manifests();
    return PartitionSummaries.mayMatch(
        files, file -> asColumns(manifests.spec(file)), new Pruner(request.filter()));
  }

  /** Here the partition values are themselves the columns, so each is its own source. */
  private PartitionSpec asColumns(PartitionSpec spec) {
    List<PartitionField> fields = new ArrayList<>();
    for (PartitionField field : spec.fields()) {
      int position = positionsIn(spec.id()).get(fields.size());
      boolean typed = position >= 0 && !(field.transform() instanceof Transform.Unknown);
      fields.add(
          new PartitionField(
              firstId + position,
              field.fieldId(),
              field.name(),
              typed ? Plain.IDENTITY : Plain.VOID));
    }
    return new PartitionSpec(spec.id(), fields);
  }
}

package dev.serac.spark.read;

import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.partition.PartitionField;
import dev.serac.partition.Plain;
import dev.serac.partition.Truncate;
import dev.serac.scan.ScanFile;
import dev.serac.schema.Field;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.convert.SparkValues;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** The partition fields by which a scan's tasks are keyed, so that joins need no shuffle. */
record KeyGrouping(TableMetadata table, Schema projection, List<PartitionField> fields) {

  /** Takes the fields that every file is partitioned by, and whose source the query reads. */
  static KeyGrouping of(TableMetadata table, StructType columns, List<ScanFile> files) {
    Schema projection = Schema.of(columns);
    List<List<PartitionField>> specs =
        files.stream()
            .map(file -> file.file().partition().specId())
            .distinct()
            .map(id -> table.spec(id).fields())
            .toList();
    List<PartitionField> common =
        specs.stream()
            .limit(1)
            .flatMap(List::stream)
            .filter(
                field ->
                    specs.stream().allMatch(spec -> indexOf(field, spec) >= 0)
                        && isUsable(field, projection)
                        && keepsItsType(field, projection, table))
            .toList();
    return new KeyGrouping(table, projection, common);
  }

  /** Spark 3.5 cannot match truncations, and SQL's equal floats can lie in different partitions. */
  private static boolean isUsable(PartitionField field, Schema projection) {
    Type source = projection.find(field.sourceId()).map(path -> path.field().type()).orElse(null);
    return source != null
        && !source.isFloatingPoint()
        && field.transform() != Plain.VOID
        && !(field.transform() instanceof Truncate)
        && SparkTransforms.isExactInSpark(field.transform(), source);
  }

  /** Partitions hold values in the newest types, which an old snapshot's columns may not have. */
  private static boolean keepsItsType(
      PartitionField field, Schema projection, TableMetadata table) {
    Type newest = table.allFields().require(field.sourceId()).field().type();
    return field.derivesFrom(
        field.sourceId(),
        projection.require(field.sourceId()).field().type(),
        field.transform().resultType(newest));
  }

  private static int indexOf(PartitionField wanted, List<PartitionField> spec) {
    for (int i = 0; i < spec.size(); i++) {
      if (spec.get(i).sourceIds().equals(wanted.sourceIds())
          && spec.get(i).transform().equals(wanted.transform())) {
        return i;
      }
    }
    return -1;
  }

  Expression[] keys() {
    return fields.stream()
        .map(
            field ->
                SparkTransforms.toSpark(field.transform(), projection.require(field.sourceId())))
        .toArray(Expression[]::new);
  }

  Map<List<@Nullable Object>, List<ScanFile>> group(List<ScanFile> files) {
    return files.stream()
        .collect(
            Collectors.groupingBy(
                file -> keyOf(file.file().partition()), LinkedHashMap::new, Collectors.toList()));
  }

  private List<@Nullable Object> keyOf(Partition partition) {
    List<PartitionField> spec = table.spec(partition.specId()).fields();
    List<@Nullable Object> key = new ArrayList<>();
    fields.forEach(field -> key.add(partition.values().get(indexOf(field, spec))));
    return key;
  }

  InternalRow toSpark(List<@Nullable Object> key) {
    List<Field> types =
        fields.stream()
            .map(
                field ->
                    Field.optional(
                        field.fieldId(),
                        field.name(),
                        field
                            .transform()
                            .resultType(projection.require(field.sourceId()).field().type())))
            .toList();
    return SparkValues.toRow(types, key);
  }
}

package dev.serac.sql.statement;

import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.partition.PartitionField;
import dev.serac.partition.Plain;
import dev.serac.schema.Field;
import dev.serac.spark.read.ScanSource;
import dev.serac.spark.table.SeracTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * SHOW PARTITIONS: those with data files, under every spec.
 *
 * @param wanted the values, as printed, that some partition fields must have
 */
public record ListPartitions(SeracTable table, Map<String, String> wanted) implements Statement {
  @Override
  public StructType output() {
    return new StructType().add("partition", DataTypes.StringType, false);
  }

  @Override
  public List<Row> run(SparkSession spark, Map<String, Object> arguments) {
    ScanSource source = table.source(CaseInsensitiveStringMap.empty());
    TableMetadata metadata = source.metadata();
    checkNames(metadata);
    return source.scan().plan().files().stream()
        .map(found -> found.file().partition())
        .distinct()
        .map(partition -> printed(metadata, partition))
        .filter(values -> !values.isEmpty() && isWanted(values))
        .map(ListPartitions::path)
        .distinct()
        .sorted()
        .map(RowFactory::create)
        .toList();
  }

  private void checkNames(TableMetadata metadata) {
    List<String> names = metadata.unionPartitionType().fields().stream().map(Field::name).toList();
    for (String name : wanted.keySet()) {
      if (names.stream().noneMatch(name::equalsIgnoreCase)) {
        throw SeracException.invalid(
            "%s has no partition field %s. Its fields are %s.", table.name(), name, names);
      }
    }
  }

  private static Map<String, String> printed(TableMetadata metadata, Partition partition) {
    List<PartitionField> fields = metadata.spec(partition.specId()).fields();
    List<Field> types = metadata.partitionType(partition.specId()).fields();
    Map<String, String> values = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      PartitionField field = fields.get(i);
      if (field.transform() != Plain.VOID) {
        values.put(
            field.name(), field.transform().toText(types.get(i).type(), partition.values().get(i)));
      }
    }
    return values;
  }

  private boolean isWanted(Map<String, String> values) {
    Map<String, String> anyCase = new CaseInsensitiveStringMap(values);
    return wanted.entrySet().stream()
        .allMatch(field -> String.valueOf(field.getValue()).equals(anyCase.get(field.getKey())));
  }

  /** Escapes as Spark does for other tables. */
  private static String path(Map<String, String> values) {
    return values.entrySet().stream()
        .map(
            field ->
                ExternalCatalogUtils.escapePathName(field.getKey())
                    + "="
                    + ExternalCatalogUtils.escapePathName(field.getValue()))
        .collect(Collectors.joining("/"));
  }

  @Override
  public String toString() {
    return "SHOW PARTITIONS " + table.name();
  }
}

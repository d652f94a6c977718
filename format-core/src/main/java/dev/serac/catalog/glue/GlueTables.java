package dev.serac.catalog.glue;

import dev.serac.catalog.Catalogs;
import dev.serac.catalog.MetastoreEntry;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Field;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;
import software.amazon.awssdk.services.glue.model.TableInput;

/** Describes an Iceberg table in Glue's terms, as Athena and the console expect it. */
final class GlueTables {
  private GlueTables() {}

  static Table blank(String name) {
    return Table.builder().name(name).tableType("EXTERNAL_TABLE").build();
  }

  /** An entry as it stands, since an update replaces all of it. */
  static TableInput.Builder copy(Table entry) {
    return TableInput.builder()
        .name(entry.name())
        .owner(entry.owner())
        .description(entry.description())
        .tableType(entry.tableType())
        .parameters(entry.parameters())
        .storageDescriptor(entry.storageDescriptor());
  }

  /** The entry after a commit of the version in {@code file}. */
  static TableInput describe(Table entry, TableMetadata next, String file) {
    List<String> otherFolders =
        Stream.of("write.data.path", "write.metadata.path")
            .flatMap(key -> next.settings().findText(key).stream())
            .distinct()
            .toList();
    return copy(entry)
        .description(next.properties().getOrDefault(Catalogs.COMMENT, entry.description()))
        .parameters(MetastoreEntry.pointedAt(file, entry.parameters()))
        .storageDescriptor(
            storage ->
                storage
                    .location(next.location())
                    .additionalLocations(otherFolders)
                    .columns(columns(entry, next)))
        .build();
  }

  /** The current columns, then those of old schemas, which Lake Formation's grants may name. */
  private static List<Column> columns(Table entry, TableMetadata table) {
    Map<String, String> oldComments = new HashMap<>();
    Optional.ofNullable(entry.storageDescriptor())
        .map(StorageDescriptor::columns)
        .orElse(List.of())
        .forEach(column -> oldComments.put(MetastoreEntry.folded(column.name()), column.comment()));
    Map<String, Column> columns = new LinkedHashMap<>();
    Stream.concat(Stream.of(table.schema()), table.schemas().stream())
        .forEach(
            schema -> {
              for (Field field : schema.struct().fields()) {
                columns.computeIfAbsent(
                    MetastoreEntry.folded(field.name()),
                    name ->
                        column(field, schema.id() == table.schema().id())
                            .comment(
                                field.doc() == null
                                    ? oldComments.get(name)
                                    : MetastoreEntry.comment(field))
                            .build());
              }
            });
    return List.copyOf(columns.values());
  }

  private static Column.Builder column(Field field, boolean current) {
    return Column.builder()
        .name(field.name())
        .type(MetastoreEntry.typeName(field.type()))
        .parameters(
            Map.of(
                "iceberg.field.id", Integer.toString(field.id()),
                "iceberg.field.optional", Boolean.toString(!field.required()),
                "iceberg.field.current", Boolean.toString(current)));
  }
}

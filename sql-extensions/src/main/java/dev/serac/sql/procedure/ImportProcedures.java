package dev.serac.sql.procedure;

import static dev.serac.sql.procedure.Parameter.TABLE;

import dev.serac.catalog.Table;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.error.SeracException;
import dev.serac.format.FileFormat;
import dev.serac.maintain.Ownership;
import dev.serac.maintain.Place;
import dev.serac.maintain.imports.FileImport;
import dev.serac.maintain.imports.ForeignFile;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableDefinition;
import dev.serac.settings.Settings;
import dev.serac.spark.ResolvedName;
import dev.serac.spark.convert.syntax.Tokens;
import dev.serac.spark.job.ForeignFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;

/** The procedures that make existing files part of an Iceberg table, without copying them. */
final class ImportProcedures {
  private static final Parameter<String> SOURCE = Parameter.text("source_table").required();
  private static final Parameter<Map<String, String>> FILTER = Parameter.map("partition_filter");
  private static final Parameter<Boolean> CHECK = Parameter.flag("check_duplicate_files");
  private static final Parameter<Integer> PARALLELISM = Parameter.integer("parallelism");
  private static final Parameter<String> LOCATION = Parameter.text("location");
  private static final Parameter<Map<String, String>> PROPERTIES = Parameter.map("properties");
  private static final Parameter<Boolean> SKIP_MISSING = Parameter.flag("ignore_missing_files");
  private static final Parameter<Boolean> DROP_BACKUP = Parameter.flag("drop_backup");
  private static final Parameter<String> BACKUP = Parameter.text("backup_table_name");
  private static final Parameter<String> METADATA_FILE = Parameter.text("metadata_file").required();

  static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "add_files",
              List.of(TABLE, SOURCE, FILTER, CHECK, PARALLELISM),
              "added_files_count BIGINT, changed_partition_count BIGINT",
              ImportProcedures::addFiles),
          new Procedure(
              "snapshot",
              List.of(SOURCE, TABLE, LOCATION, PROPERTIES, PARALLELISM, SKIP_MISSING),
              "imported_files_count BIGINT",
              ImportProcedures::snapshot),
          new Procedure(
              "migrate",
              List.of(TABLE, PROPERTIES, DROP_BACKUP, BACKUP, PARALLELISM, SKIP_MISSING),
              "migrated_files_count BIGINT",
              ImportProcedures::migrate),
          new Procedure(
              "register_table",
              List.of(TABLE, METADATA_FILE),
              "current_snapshot_id BIGINT, total_records_count BIGINT, total_data_files_count BIGINT",
              ImportProcedures::register));

  private ImportProcedures() {}

  private static List<Row> addFiles(Call call) {
    Table table = call.table();
    List<String> parts = Tokens.readAll(call.get(SOURCE), Tokens::name);
    ForeignFiles source =
        parts.size() == 2 && parts.get(0).matches("(?i)parquet|orc|avro")
            ? ForeignFiles.inFolder(
                call.spark(),
                FileFormat.parse(parts.get(0)),
                parts.get(1),
                table.metadata().schema())
            : sourceTable(call).files();
    List<ForeignFile> files = source.list(table.metadata(), call.find(FILTER).orElse(Map.of()));
    FileImport work = importer(call, borrowing(table, source.folders(files)));
    if (call.find(CHECK).orElse(true)) {
      work.refuseDuplicates(files);
    }
    List<ContentFile> added = files.isEmpty() ? List.of() : work.run(files, steps(call));
    long partitions = added.stream().map(ContentFile::partition).distinct().count();
    return List.of(RowFactory.create((long) added.size(), partitions));
  }

  private static List<Row> snapshot(Call call) {
    SessionTable source = sourceTable(call);
    Map<String, String> properties = properties(call, "snapshot");
    properties.put("gc.enabled", "false");
    Table table =
        stage(call.tableName(), source.definition(properties).at(call.find(LOCATION).orElse(null)));
    Place theirs = Place.of(source.location());
    Place ours = Place.of(table.metadata().location());
    if (theirs.mayContain(ours) || ours.mayContain(theirs)) {
      throw SeracException.invalid(
          "The snapshot's folder %s overlaps its source's, %s. Give another location.",
          table.metadata().location(), source.location());
    }
    ForeignFiles listing = source.files();
    List<ForeignFile> files = listing.list(table.metadata(), Map.of());
    return count(importer(call, borrowing(table, listing.folders(files))).run(files, steps(call)));
  }

  /** The source is renamed first, which stops its writers, and is put back if the import fails. */
  private static List<Row> migrate(Call call) {
    ResolvedName name = ResolvedName.parse(call.spark(), call.get(TABLE), call.catalog());
    SessionTable source = SessionTable.load(call.spark(), name);
    boolean choosesFolders = name.serac().core() instanceof FileCatalog;
    TableDefinition definition =
        source
            .definition(properties(call, "migrated"))
            .at(choosesFolders ? null : source.location());
    int steps = steps(call);
    String original = name.identifier().name();
    SessionTable backup = source.withType(CatalogTableType.EXTERNAL());
    List<ContentFile> added;
    try {
      backup = backup.renamedTo(call.find(BACKUP).orElse(original + "_BACKUP_"));
      Table table = stage(name, definition);
      added = importer(call, table).run(backup.files().list(table.metadata(), Map.of()), steps);
    } catch (Exception e) {
      if (!(e instanceof SeracException own && own.kind() == SeracException.Kind.COMMIT_UNKNOWN)) {
        backup.restore(source);
      }
      throw e;
    }
    if (call.isSet(DROP_BACKUP)) {
      backup.drop();
    }
    return count(added);
  }

  private static List<Row> register(Call call) {
    Table table =
        call.catalog().core().register(call.tableName().toCreate(), call.get(METADATA_FILE));
    Optional<Snapshot> current = table.metadata().currentSnapshot();
    Settings summary = new Settings(current.map(Snapshot::summary).orElse(Map.of()));
    return List.of(
        RowFactory.create(
            current.map(Snapshot::id).orElse(null),
            summary.findLong("total-records").orElse(null),
            summary.findLong("total-data-files").orElse(null)));
  }

  private static SessionTable sourceTable(Call call) {
    return SessionTable.load(
        call.spark(),
        ResolvedName.parse(
            call.spark(),
            call.get(SOURCE),
            call.spark().sessionState().catalogManager().v2SessionCatalog()));
  }

  private static Map<String, String> properties(Call call, String origin) {
    Map<String, String> properties = new HashMap<>(call.find(PROPERTIES).orElse(Map.of()));
    properties.put(origin, "true");
    return properties;
  }

  private static Table stage(ResolvedName name, TableDefinition definition) {
    return name.serac().core().stageCreate(name.toCreate(), definition);
  }

  /** Notes that the files in some folders stay their source's, so that no clean-up deletes them. */
  private static Table borrowing(Table table, Set<String> folders) {
    return table.stage(Ownership.recordImport(table.metadata(), folders));
  }

  private static FileImport importer(Call call, Table table) {
    return new FileImport(table, call.workers("Import files", table), call.isSet(SKIP_MISSING));
  }

  private static int steps(Call call) {
    if (call.find(PARALLELISM).filter(steps -> steps < 1).isPresent()) {
      throw SeracException.invalid("parallelism is %d. Use 1 or more.", call.get(PARALLELISM));
    }
    return call.find(PARALLELISM).orElse(0);
  }

  private static List<Row> count(List<ContentFile> added) {
    return List.of(RowFactory.create((long) added.size()));
  }
}

package dev.serac.maintain;

import dev.serac.catalog.MetadataFiles;
import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.metadata.Change;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.TableMetadata.MetadataLogEntry;
import dev.serac.metadata.TableProperties;
import dev.serac.schema.Json;
import dev.serac.storage.Locations;
import dev.serac.storage.Workers;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which data and delete files a table may delete: those in folders that it writes to or once wrote
 * to, unless they were imported. So an import is safe even if the engine that made it left no note.
 */
public final class Ownership {
  /** A JSON array of the folders that files were imported from. Only the user removes any. */
  public static final String IMPORTED_FROM = "serac.imported-from";

  private static final int MAX_IMPORTS = 64;

  /** The table properties that name folders to write to. */
  public static final List<String> FOLDER_PROPERTIES =
      List.of(
          "write.data.path",
          "write.object-storage.path",
          "write.folder-storage.path",
          "write.metadata.path");

  private final Table table;
  private final List<Place> folders;
  private final List<Place> imports;
  private @Nullable Set<Place> formerFolders;

  public Ownership(Table table) {
    this.table = table;
    this.folders = foldersOf(table.metadata());
    this.imports = importsOf(table.metadata()).stream().map(Place::of).toList();
  }

  /** Refuses to go on unless the table lets its files be deleted. */
  public static void requireDeletable(Table table, TableMetadata latest, String action) {
    if (!TableProperties.allowsDeletingFiles(latest.settings())) {
      throw SeracException.invalid(
          "Cannot %s %s: gc.enabled is false, so another table may own its files. Set it to true only if none does.",
          action, table);
    }
  }

  /**
   * Notes that files in some folders belong to others. Past a limit, folders give way to parents.
   */
  public static List<Change> recordImport(TableMetadata table, Collection<String> sources) {
    Set<String> all = new TreeSet<>(importsOf(table));
    sources.forEach(source -> all.add(Locations.withoutTrailingSlash(source)));
    while (all.size() > MAX_IMPORTS) {
      String deepest = all.stream().max(Comparator.comparingInt(Ownership::depth)).orElseThrow();
      all.remove(deepest);
      all.add(deepest.substring(0, Math.max(0, deepest.lastIndexOf('/'))));
    }
    return List.of(new Change.SetProperties(Map.of(IMPORTED_FROM, Json.of(all).toString())));
  }

  private static int depth(String folder) {
    return folder.isEmpty() ? 0 : folder.split("/", -1).length;
  }

  private static List<String> importsOf(TableMetadata table) {
    String text = table.settings().text(IMPORTED_FROM, "[]");
    try {
      return Json.asList(Json.parse(text), Json::asText);
    } catch (SeracException e) {
      throw SeracException.invalid(
              "%s is '%s'. Set it to a JSON array of folders.", IMPORTED_FROM, text)
          .causedBy(e);
    }
  }

  private static List<Place> foldersOf(TableMetadata version) {
    return Stream.concat(
            Stream.of(version.location()),
            FOLDER_PROPERTIES.stream().map(version.settings()::findText).flatMap(Optional::stream))
        .map(Place::of)
        .toList();
  }

  public boolean owns(String path) {
    Place file = Place.of(path);
    return !isImported(file)
        && (isInOwnFolder(file) || formerFolders().stream().anyMatch(old -> old.mayContain(file)));
  }

  /** Whether a place lies where the table writes now. */
  public boolean isInOwnFolder(Place place) {
    return folders.stream().anyMatch(folder -> folder.mayContain(place));
  }

  /** An import from a folder above the table's does not claim the table's own files. */
  public boolean isImported(Place file) {
    return imports.stream()
        .filter(source -> source.mayContain(file))
        .anyMatch(
            source ->
                folders.stream().noneMatch(own -> own.mayContain(file) && !own.mayContain(source)));
  }

  /**
   * The folders of the versions in the metadata log, read only when a file lies outside today's.
   */
  private Set<Place> formerFolders() {
    if (formerFolders == null) {
      Set<Place> found = new HashSet<>();
      Workers.LOCAL.map(table.metadata().metadataLog(), this::foldersIn).forEach(found::addAll);
      formerFolders = found;
    }
    return formerFolders;
  }

  private List<Place> foldersIn(MetadataLogEntry version) {
    return SeracException.unlessMissing(() -> MetadataFiles.read(table.storage(), version.file()))
        .map(Ownership::foldersOf)
        .orElse(List.of());
  }
}

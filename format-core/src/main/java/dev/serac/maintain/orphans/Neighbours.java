package dev.serac.maintain.orphans;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.maintain.Place;
import dev.serac.maintain.Reachable;
import dev.serac.metadata.MetadataReader;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Environment;
import dev.serac.storage.FileInfo;
import dev.serac.storage.InputFile;
import dev.serac.storage.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The other tables whose metadata files lie among a table's own. */
final class Neighbours {
  private static final Pattern VERSION_FILE =
      Pattern.compile("(?s)[^.].*\\.metadata\\.json(\\.gz)?");
  private static final Pattern DROPPED_FILE = Pattern.compile("dropped-.*\\.json");

  /** Writers put both fields ahead of the schemas, which spares parsing whole histories. */
  private static final Pattern HEAD =
      Pattern.compile(
          "(?s)[^\\[]*?\"table-uuid\"\\s*:\\s*\"([\\w-]+)\"[^\\[]*?\"last-updated-ms\"\\s*:\\s*(\\d{1,18})\\D");

  private static final int HEAD_BYTES = 4096;

  /** A newer version than the catalog's may be a commit under way, but not for this long. */
  private static final long LONGEST_COMMIT = Duration.ofHours(1).toMillis();

  private record Version(String file, String uuid, long updatedMillis) {}

  private final Table table;
  private final Place searched;
  private final Set<String> nestedFolders = new HashSet<>();
  private final List<TableMetadata> dropped = new ArrayList<>();

  /** Fails if another table may have files in {@code searched} that cannot be told from orphans. */
  Neighbours(Table table, Place searched, Collection<FileInfo> files) {
    this.table = table;
    this.searched = searched;
    Set<String> own =
        Reachable.namedIn(table.metadata()).stream()
            .map(need -> Place.of(need.path()).path())
            .collect(Collectors.toSet());
    List<FileInfo> strange =
        files.stream()
            .filter(file -> VERSION_FILE.matcher(file.name()).matches())
            .filter(file -> !own.contains(Place.of(file.path()).path()))
            .toList();
    Workers.LOCAL.map(strange, this::identify).forEach(version -> version.ifPresent(this::judge));
    files.stream()
        .filter(file -> DROPPED_FILE.matcher(file.name()).matches())
        .forEach(file -> dropped.add(parse(file)));
  }

  /** The tidy paths of the tables whose folders lie strictly within the searched one. */
  Set<String> nestedFolders() {
    return nestedFolders;
  }

  /** The last versions of tables that a file catalog dropped, from which they can be registered. */
  List<TableMetadata> dropped() {
    return dropped;
  }

  private void judge(Version version) {
    TableMetadata ours = table.metadata();
    if (version.uuid().isEmpty() || version.uuid().equalsIgnoreCase(ours.uuid())) {
      if (version.updatedMillis() > ours.lastUpdatedMillis()
          && version.updatedMillis() < Environment.nowMillis() - LONGEST_COMMIT) {
        throw SeracException.invalid(
            "Cannot remove orphans of %s: %s is a newer version of it, which another catalog may be using. If none is, delete that file.",
            table, version.file());
      }
      return;
    }
    Place home = Place.of(version.file().replaceFirst("(/metadata)?/[^/]*$", ""));
    if (home.mayContain(searched) || home.mayContain(Place.of(ours.location()))) {
      throw SeracException.invalid(
          "Cannot remove orphans of %s: %s belongs to another table (%s) in the same folder. Move one of them or, if the other is gone, delete its metadata files.",
          table, version.file(), version.uuid());
    }
    nestedFolders.add(home.path());
  }

  /** Nothing, for a file that a commit has since pruned or never finished writing. */
  private Optional<Version> identify(FileInfo file) {
    try (InputFile input = table.storage().open(file.path(), file.length())) {
      Matcher head =
          HEAD.matcher(new String(input.read(0, Math.min(HEAD_BYTES, input.length())), ISO_8859_1));
      if (head.lookingAt()) {
        return Optional.of(new Version(file.path(), head.group(1), Long.parseLong(head.group(2))));
      }
      TableMetadata whole = MetadataReader.read(file.path(), input.readAll());
      return Optional.of(new Version(file.path(), whole.uuid(), whole.lastUpdatedMillis()));
    } catch (SeracException e) {
      if (e.kind() == SeracException.Kind.NOT_FOUND || e.kind() == SeracException.Kind.CORRUPT) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private TableMetadata parse(FileInfo file) {
    return MetadataReader.read(file.path(), table.storage().readAll(file.path(), file.length()));
  }
}

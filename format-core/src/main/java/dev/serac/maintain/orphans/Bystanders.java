package dev.serac.maintain.orphans;

import dev.serac.maintain.Place;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.PartitionField;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Files in a table's folder that no metadata refers to, and that still are not its to delete. */
final class Bystanders {
  private static final Pattern CHECKPOINT_FILE =
      Pattern.compile("(?s)(.*)/(?:offsets|commits|sources/\\d+(?:/offsets)?)/\\d+");
  private static final List<String> CHECKPOINT_FOLDERS =
      List.of("offsets", "commits", "sources", "state");

  private final int rootLength;
  private final Set<String> folders;
  private final Set<String> files = new HashSet<>();
  private final Set<String> partitionNames = new HashSet<>();

  /**
   * Looks a listing over. All paths are {@link Place#path tidy} ones.
   *
   * @param otherTables the folders of tables that lie within this one's
   */
  Bystanders(TableMetadata table, String root, Collection<String> listed, Set<String> otherTables) {
    rootLength = root.length();
    folders = new HashSet<>(otherTables);
    table.specs().stream()
        .flatMap(spec -> spec.fields().stream())
        .map(PartitionField::name)
        .forEach(partitionNames::add);
    for (String path : listed) {
      Matcher checkpoint = CHECKPOINT_FILE.matcher(path);
      if (Character.isDigit(path.charAt(path.length() - 1)) && checkpoint.matches()) {
        files.add(checkpoint.group(1) + "/metadata");
        CHECKPOINT_FOLDERS.forEach(name -> folders.add(checkpoint.group(1) + "/" + name));
      }
    }
  }

  boolean include(String path) {
    if (files.contains(path)) {
      return true;
    }
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      if (folders.contains(path.substring(0, slash))
          || (slash >= rootLength && isHidden(path, slash + 1))) {
        return true;
      }
    }
    return false;
  }

  /** Hadoop's convention, except for the folders of a partition field with such a name. */
  private boolean isHidden(String path, int step) {
    return (path.startsWith("_", step) || path.startsWith(".", step))
        && partitionNames.stream().noneMatch(name -> path.startsWith(name + "=", step));
  }
}

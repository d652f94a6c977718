package dev.serac.maintain.orphans;

import dev.serac.error.SeracException;
import dev.serac.maintain.Place;
import dev.serac.maintain.Reachable;
import dev.serac.storage.FileInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Old files that are orphans unless a table turns out to need them. */
final class Suspects {
  private final OrphanSearch search;
  private final Set<String> listed;
  private final Map<String, List<FileInfo>> byName = new HashMap<>();
  private final Map<FileInfo, String> mismatches = new HashMap<>();

  /** {@code listed} has the tidy path of every file that was found, suspect or not. */
  Suspects(OrphanSearch search, Set<String> listed, List<FileInfo> suspects) {
    this.search = search;
    this.listed = listed;
    suspects.forEach(
        file ->
            byName
                .computeIfAbsent(Place.nameOf(file.path()), name -> new ArrayList<>(1))
                .add(file));
  }

  void clearThoseNeededBy(Reachable table) {
    table.metadata().forEach(need -> clear(need.path()));
    table.matchContent(byName.keySet(), this::clear);
  }

  /**
   * If a needed file was not listed under its recorded path, a file of its name may be that very
   * one, reached through a link, a relative path or other escaping.
   */
  private void clear(String recorded) {
    String name = Place.nameOf(recorded);
    List<FileInfo> namesakes = byName.get(name);
    if (namesakes == null) {
      return;
    }
    Place needed = Place.of(recorded);
    namesakes.removeIf(file -> !listed.contains(needed.path()) || isSame(file, needed, recorded));
    if (namesakes.isEmpty()) {
      byName.remove(name);
    }
  }

  private boolean isSame(FileInfo file, Place needed, String recorded) {
    Place found = Place.of(file.path());
    if (!found.path().equals(needed.path())) {
      return false;
    }
    mismatches.put(file, recorded);
    return search.haveSamePrefix(found, needed)
        || search.onMismatch() == OrphanSearch.Mismatch.IGNORE;
  }

  /** The files that nothing cleared, in the order of their paths. */
  List<FileInfo> orphans() {
    List<FileInfo> orphans =
        byName.values().stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparing(FileInfo::path))
            .toList();
    for (FileInfo file : orphans) {
      if (search.onMismatch() == OrphanSearch.Mismatch.ERROR && mismatches.containsKey(file)) {
        throw SeracException.invalid(
            "Cannot tell whether %s is the table's file %s. If it is, say so with equal_schemes or equal_authorities; else set prefix_mismatch_mode to IGNORE or DELETE.",
            file.path(), mismatches.get(file));
      }
    }
    return orphans;
  }
}

package dev.serac.maintain.paths;

import dev.serac.error.SeracException;
import dev.serac.maintain.Place;
import dev.serac.storage.Locations;
import java.io.Serializable;

/** Where each file under one prefix will be, and where its rewritten form waits until then. */
public record Relocation(String source, String target, String staging) implements Serializable {
  public Relocation {
    if (source.isBlank() || target.isBlank() || staging.isBlank()) {
      throw SeracException.invalid(
          "A prefix or the staging location is empty. Give each a folder.");
    }
    source = Locations.asFolder(source);
    target = Locations.asFolder(target);
    staging = Locations.asFolder(staging);
    Place from = Place.of(source);
    if (source.equals(target)
        || (from.mayContain(Place.of(staging)) && Place.of(staging).mayContain(from))) {
      throw SeracException.invalid(
          "The target prefix and the staging location must differ from the source prefix %s. Choose others.",
          source);
    }
  }

  boolean covers(String path) {
    return Locations.asFolder(path).startsWith(source);
  }

  String moved(String path) {
    return under(target, path);
  }

  /** For a path that nothing will open, which need not be under the prefix. */
  String movedIfCovered(String path) {
    return covers(path) ? moved(path) : path;
  }

  String staged(String path) {
    return under(staging, path);
  }

  private String under(String folder, String path) {
    if (!covers(path)) {
      throw SeracException.invalid(
          "%s is not under the source prefix %s. Give a prefix that all the table's files share, spelled as its metadata spells it.",
          path, source);
    }
    return path.length() < source.length()
        ? folder.substring(0, folder.length() - 1)
        : folder + path.substring(source.length());
  }
}

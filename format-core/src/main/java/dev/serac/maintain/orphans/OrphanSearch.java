package dev.serac.maintain.orphans;

import dev.serac.error.SeracException;
import dev.serac.maintain.Place;
import dev.serac.storage.FileInfo;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where to look for orphans, and how to compare paths.
 *
 * @param olderThanMillis younger files may belong to a write that is still running
 * @param location a folder in place of the table's
 * @param files the files to judge, in place of a listing
 * @param flatListing lists the whole folder in one pass, as suits object stores
 * @param equalSchemes maps comma-separated schemes to the one that they stand for, and {@code
 *     equalAuthorities} does so for hosts and buckets
 */
public record OrphanSearch(
    long olderThanMillis,
    @Nullable String location,
    @Nullable List<FileInfo> files,
    boolean flatListing,
    Map<String, String> equalSchemes,
    Map<String, String> equalAuthorities,
    Mismatch onMismatch) {

  public static final Duration DEFAULT_AGE = Duration.ofDays(3);

  /** What becomes of a file whose path is a needed one's, but under another scheme or authority. */
  public enum Mismatch {
    ERROR,
    IGNORE,
    DELETE
  }

  public OrphanSearch {
    // A variable that a job left unset gives these, which stand for a working or root folder.
    if (location != null && location.matches("[\\s./]*")) {
      throw SeracException.invalid(
          "location is '%s'. Name a folder of the table, or leave it out.", location);
    }
    Map<String, String> schemes = new HashMap<>(Map.of("s3a", "s3", "s3n", "s3"));
    schemes.putAll(oneByOne(equalSchemes));
    equalSchemes = schemes;
    equalAuthorities = oneByOne(equalAuthorities);
  }

  public static OrphanSearch olderThan(long millis) {
    return new OrphanSearch(millis, null, null, false, Map.of(), Map.of(), Mismatch.ERROR);
  }

  private static Map<String, String> oneByOne(Map<String, String> groups) {
    Map<String, String> single = new HashMap<>();
    groups.forEach(
        (names, meaning) -> {
          for (String name : names.split(",", -1)) {
            single.put(folded(name), folded(meaning));
          }
        });
    return single;
  }

  private static String folded(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** Whether two places are in one store. A part that either leaves out may be anything. */
  boolean haveSamePrefix(Place one, Place other) {
    return agree(equalSchemes, one.scheme(), other.scheme())
        && agree(equalAuthorities, one.authority(), other.authority());
  }

  private static boolean agree(Map<String, String> meanings, String one, String other) {
    return one.isEmpty()
        || other.isEmpty()
        || meanings.getOrDefault(one, one).equals(meanings.getOrDefault(other, other));
  }
}

package dev.serac.storage;

import dev.serac.settings.Settings;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Storage credentials that a catalog vends for the paths under a prefix. */
public record Grant(String prefix, Settings settings) implements Serializable {
  /** Asks the catalog for fresh grants. It travels to executors, which call it during long jobs. */
  public interface Renewal extends Serializable {
    List<Grant> renew();
  }

  /** The grant with the longest prefix of a path. */
  public static Optional<Grant> covering(String path, List<Grant> grants) {
    return grants.stream()
        .filter(grant -> canonical(path).startsWith(canonical(grant.prefix)))
        .max(Comparator.comparingInt(grant -> canonical(grant.prefix).length()));
  }

  private static String canonical(String path) {
    return path.startsWith("s3a") || path.startsWith("s3n") ? "s3" + path.substring(3) : path;
  }
}

package dev.serac.storage;

import dev.serac.error.SeracException;
import java.io.FileNotFoundException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.Locale;

/** What every storage needs to know about a path, and to say when one fails. */
public final class Locations {
  private Locations() {}

  /** The scheme in lower case, or "" for a plain path. */
  public static String scheme(String path) {
    int colon = path.indexOf(':');
    boolean hasScheme = colon > 0 && colon + 1 == path.indexOf('/');
    return hasScheme ? path.substring(0, colon).toLowerCase(Locale.ROOT) : "";
  }

  /** Whether a path means something else from another working directory. */
  static boolean isRelative(String path) {
    return !path.startsWith("/") && scheme(path).isEmpty();
  }

  /** The path with a slash at its end. */
  public static String asFolder(String path) {
    return path.endsWith("/") ? path : path + "/";
  }

  public static String withoutTrailingSlash(String path) {
    return path.replaceFirst("/+$", "");
  }

  /** Makes any text one part of a URL. A space is {@code %20}, never a plus. */
  public static String urlEncode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  public static SeracException missing(String action, String path) {
    return SeracException.notFound("Cannot %s %s: the file does not exist.", action, path);
  }

  public static SeracException truncated(String path, long end) {
    return SeracException.inFile(path, SeracException.corrupt("it ends before offset %d", end));
  }

  public static SeracException failure(String action, String path, Exception cause) {
    boolean absent = cause instanceof NoSuchFileException || cause instanceof FileNotFoundException;
    return absent ? missing(action, path).causedBy(cause) : SeracException.io(action, path, cause);
  }
}

package dev.serac.maintain;

import dev.serac.storage.Locations;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;

/**
 * A path taken apart, for telling whether two spellings may be one file. It is never opened.
 *
 * @param scheme empty if the path has none, as is {@code authority}
 * @param path without empty, "." and ".." steps
 */
public record Place(String scheme, String authority, String path) {
  public static Place of(String location) {
    String scheme = Locations.scheme(location);
    String rest = scheme.isEmpty() ? location : location.substring(scheme.length() + 1);
    String authority = "";
    if (!scheme.isEmpty() && rest.startsWith("//")) {
      int slash = rest.indexOf('/', 2);
      int end = slash < 0 ? rest.length() : slash;
      authority = rest.substring(2, end).toLowerCase(Locale.ROOT);
      rest = rest.substring(end);
    }
    return new Place(scheme, authority, tidy(rest));
  }

  private static String tidy(String path) {
    if (path.startsWith("/")
        && !path.endsWith("/")
        && !path.contains("//")
        && !path.contains("/.")) {
      return path;
    }
    Deque<String> steps = new ArrayDeque<>();
    for (String step : path.split("/", -1)) {
      if (step.equals("..")) {
        steps.pollLast();
      } else if (!step.isEmpty() && !step.equals(".")) {
        steps.add(step);
      }
    }
    return steps.isEmpty() ? "" : "/" + String.join("/", steps);
  }

  /** A path's last step, with any percent escapes undone, since some writers record URIs. */
  public static String nameOf(String location) {
    String name = location.substring(location.lastIndexOf('/') + 1);
    boolean escaped = name.indexOf('%') >= 0 && name.matches("(?s)(?:[^%]|%\\p{XDigit}{2})*+");
    return escaped ? URLDecoder.decode(name.replace("+", "%2B"), StandardCharsets.UTF_8) : name;
  }

  /** Whether another place may be this folder or lie in it. One store goes by several schemes. */
  public boolean mayContain(Place other) {
    return (authority.isEmpty() || other.authority.isEmpty() || authority.equals(other.authority))
        && other.path.startsWith(path)
        && (other.path.length() == path.length() || other.path.charAt(path.length()) == '/');
  }
}

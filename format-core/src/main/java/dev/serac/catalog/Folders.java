package dev.serac.catalog;

import dev.serac.error.SeracException;
import dev.serac.storage.Locations;
import java.util.List;
import java.util.stream.Collectors;

/** Names of tables and namespaces as the names of folders. */
public final class Folders {
  private Folders() {}

  /** The folder that some names lead to from another, with no slash at its end. */
  public static String under(String folder, List<String> names) {
    return Locations.withoutTrailingSlash(folder)
        + names.stream().map(name -> "/" + checked(name)).collect(Collectors.joining());
  }

  /** Returns a name, unless as a folder it would lead elsewhere. */
  public static String checked(String name) {
    if (name.isBlank()
        || name.equals(".")
        || name.equals("..")
        || name.chars().anyMatch(c -> c == '/' || c == '\\' || Character.isISOControl(c))) {
      throw SeracException.invalid(
          "'%s' cannot be the name of a folder. Use a name without slashes or control characters.",
          name);
    }
    return name;
  }
}

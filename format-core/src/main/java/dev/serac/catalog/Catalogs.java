package dev.serac.catalog;

import dev.serac.catalog.file.FileCatalog;
import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.RoutedStorage;
import org.apache.hadoop.conf.Configuration;

/** Opens the catalog that a set of options describes. */
public final class Catalogs {
  private Catalogs() {}

  public static Catalog open(String name, Settings settings, Configuration hadoop) {
    String type = settings.text("type", "hive").strip();
    if (!type.equalsIgnoreCase("hadoop")) {
      throw SeracException.unsupported("Catalog %s has the type '%s'. Use hadoop.", name, type);
    }
    String warehouse =
        settings
            .find("warehouse")
            .orElseThrow(
                () ->
                    SeracException.invalid(
                        "Catalog %s has no warehouse. Set it to a folder.", name));
    return new FileCatalog(name, warehouse, RoutedStorage.of(settings, hadoop), settings);
  }
}

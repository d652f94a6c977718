package dev.serac.catalog;

import dev.serac.catalog.file.FileCatalog;
import dev.serac.catalog.glue.GlueCatalog;
import dev.serac.catalog.hive.HiveCatalog;
import dev.serac.catalog.jdbc.JdbcCatalog;
import dev.serac.catalog.rest.RestCatalog;
import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.RoutedStorage;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** Opens the catalog that Apache Iceberg's settings describe. */
public final class Catalogs {
  /** Properties of a namespace that catalogs give a meaning to. */
  public static final String LOCATION = "location";

  public static final String COMMENT = "comment";

  /** The values of {@code type}, each with the class that {@code catalog-impl} names it by. */
  public enum Type {
    HADOOP("hadoop.HadoopCatalog"),
    REST("rest.RESTCatalog"),
    JDBC("jdbc.JdbcCatalog"),
    HIVE("hive.HiveCatalog"),
    GLUE("aws.glue.GlueCatalog");

    private final String apacheClass;

    Type(String apacheClass) {
      this.apacheClass = "org.apache.iceberg." + apacheClass;
    }
  }

  private Catalogs() {}

  public static Catalog open(String name, Settings settings, Configuration hadoop) {
    try {
      settings.refuse(
          "Commits are atomic without a lock manager: remove it from every writer.", "lock-impl");
      settings.refuse("It cannot encrypt tables.", "encryption.kms-type", "encryption.kms-impl");
      return open(type(settings), name, settings, hadoop);
    } catch (SeracException e) {
      throw SeracException.of(e.kind(), "Cannot open catalog %s: %s", name, e.getMessage())
          .causedBy(e);
    } catch (NoClassDefFoundError e) {
      throw SeracException.unsupported(
              "Cannot open catalog %s of type %s without the class %s. Hive needs a Spark built with Hive; Glue and SigV4 need the AWS SDK v2, as in org.apache.iceberg:iceberg-aws-bundle.",
              name, type(settings).name().toLowerCase(Locale.ROOT), e.getMessage())
          .causedBy(e);
    }
  }

  private static Catalog open(Type type, String name, Settings settings, Configuration hadoop) {
    return switch (type) {
      case HADOOP ->
          new FileCatalog(name, warehouse(settings), RoutedStorage.of(settings, hadoop), settings);
      case REST -> RestCatalog.open(name, settings, hadoop);
      case JDBC -> JdbcCatalog.open(name, settings, hadoop);
      case HIVE -> HiveCatalog.open(name, settings, hadoop);
      case GLUE -> GlueCatalog.open(name, settings, hadoop);
    };
  }

  /** The kind of catalog that the settings name, by default Hive. */
  public static Type type(Settings settings) {
    Optional<Type> byType = settings.findChoice("type", Type.class);
    List<String> classes = Arrays.stream(Type.values()).map(type -> type.apacheClass).toList();
    Optional<Type> byClass =
        settings.parse(
            "catalog-impl",
            "one of " + classes,
            text ->
                Arrays.stream(Type.values())
                    .filter(type -> type.apacheClass.equals(text))
                    .findFirst()
                    .orElseThrow(IllegalArgumentException::new));
    if (byType.isPresent() && byClass.isPresent() && !byType.equals(byClass)) {
      throw SeracException.invalid("type and catalog-impl name different catalogs. Set only one.");
    }
    return byType.or(() -> byClass).orElse(Type.HIVE);
  }

  /** The folder under which a catalog puts new tables. */
  public static String warehouse(Settings settings) {
    String folder = settings.require("warehouse", "the folder that holds the catalog's tables");
    if (folder.startsWith("~") || folder.startsWith("$")) {
      throw SeracException.invalid(
          "warehouse is '%s', which no shell has expanded. Give the full path, or './%1$s' for a folder of that very name.",
          folder);
    }
    return folder;
  }

  public static SeracException noSuchNamespace(Catalog catalog, List<String> namespace) {
    return SeracException.notFound(
        "There is no namespace %s in catalog %s.", String.join(".", namespace), catalog.name());
  }

  public static SeracException namespaceExists(List<String> namespace) {
    return SeracException.alreadyExists(
        "Namespace %s already exists. Choose another name.", String.join(".", namespace));
  }

  public static SeracException namespaceNotEmpty(List<String> namespace) {
    return SeracException.invalid(
        "Namespace %s is not empty. Drop what it holds first.", String.join(".", namespace));
  }

  public static SeracException noSuchTable(Catalog catalog, TableName table) {
    return SeracException.notFound("There is no table %s in catalog %s.", table, catalog.name());
  }

  public static SeracException nameTaken(TableName table) {
    return SeracException.alreadyExists(
        "A table or view named %s already exists. Choose another name.", table);
  }
}

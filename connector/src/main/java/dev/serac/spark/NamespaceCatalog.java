package dev.serac.spark;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.spark.function.Functions;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The half of {@link SeracCatalog} that is not about tables: options, namespaces and functions. */
public abstract class NamespaceCatalog implements SupportsNamespaces, FunctionCatalog {
  private @Nullable Catalog catalog;
  private Settings settings = Settings.EMPTY;

  NamespaceCatalog() {}

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    Installation.checkSparkVersion();
    Installation.checkExtensions(SparkSession.active());
    Map<String, String> values = new HashMap<>();
    // After a dot may come a table property or a header, whose letter case is the user's.
    options
        .asCaseSensitiveMap()
        .forEach(
            (key, value) ->
                values.put(key.contains(".") ? key : key.toLowerCase(Locale.ROOT), value));
    settings = new Settings(values);
    Redaction.widen(SparkSession.active());
    catalog = Catalogs.open(name, settings, SparkSession.active().sessionState().newHadoopConf());
  }

  /** The catalog that this one shows to Spark. */
  public Catalog core() {
    return Objects.requireNonNull(catalog, "Spark initializes a catalog before it uses it");
  }

  Settings settings() {
    return settings;
  }

  /**
   * Names as the catalog spells them. Folders tell letter cases apart, while Spark's users expect
   * names not to. Other catalogs have rules of their own.
   */
  List<String> spelled(List<String> names) {
    return core() instanceof FileCatalog files && !SQLConf.get().caseSensitiveAnalysis()
        ? files.spelling(names)
        : names;
  }

  @Override
  public String name() {
    return core().name();
  }

  @Override
  public String[] defaultNamespace() {
    return settings
        .find("default-namespace")
        .map(text -> text.strip().split("\\."))
        .orElse(new String[0]);
  }

  @Override
  public String[][] listNamespaces() throws NoSuchNamespaceException {
    return listNamespaces(new String[0]);
  }

  @Override
  public String[][] listNamespaces(String[] parent) throws NoSuchNamespaceException {
    return core().namespaces(existing(parent)).stream()
        .map(namespace -> namespace.toArray(String[]::new))
        .toArray(String[][]::new);
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    return core()
        .findNamespace(spelled(List.of(namespace)))
        .orElseThrow(() -> new NoSuchNamespaceException(namespace));
  }

  /** The namespace, which must be the root or exist. */
  List<String> existing(String[] namespace) throws NoSuchNamespaceException {
    List<String> levels = spelled(List.of(namespace));
    if (!levels.isEmpty() && core().findNamespace(levels).isEmpty()) {
      throw new NoSuchNamespaceException(namespace);
    }
    return levels;
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> metadata)
      throws NamespaceAlreadyExistsException {
    Map<String, String> properties = new HashMap<>(metadata);
    if (core() instanceof FileCatalog) {
      // Spark adds the owner unasked, and a folder has no place for it.
      properties.remove(PROP_OWNER);
    }
    try {
      core().createNamespace(spelled(List.of(namespace)), properties);
    } catch (SeracException e) {
      if (e.kind() == SeracException.Kind.ALREADY_EXISTS && namespaceExists(namespace)) {
        throw new NamespaceAlreadyExistsException(namespace);
      }
      throw e;
    }
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes)
      throws NoSuchNamespaceException {
    Map<String, String> updates = new HashMap<>();
    Set<String> removals = new HashSet<>();
    for (NamespaceChange change : changes) {
      if (change instanceof NamespaceChange.SetProperty set) {
        updates.put(set.property(), set.value());
      } else {
        removals.add(((NamespaceChange.RemoveProperty) change).property());
      }
    }
    core().alterNamespace(existing(namespace), updates, removals);
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    List<String> levels = existing(namespace);
    if (levels.isEmpty()) {
      throw SeracException.invalid("%s is a catalog. Name one of its namespaces.", name());
    }
    if (!cascade && !(core().tables(levels).isEmpty() && core().namespaces(levels).isEmpty())) {
      throw new NonEmptyNamespaceException(namespace);
    }
    if (cascade) {
      requireSpelling(namespace[namespace.length - 1], levels.get(levels.size() - 1));
      for (String[] child : listNamespaces(namespace)) {
        dropNamespace(child, true);
      }
      core().tables(levels).forEach(core()::drop);
    }
    return core().dropNamespace(levels);
  }

  /**
   * Apache Iceberg takes {@code Events} and {@code events} for two folders, so a job of its that
   * drops the one must not reach the other.
   */
  void requireSpelling(String typed, String stored) {
    if (core() instanceof FileCatalog && !typed.equals(stored)) {
      throw SeracException.invalid(
          "%s is spelled %s in catalog %s. To drop or replace it, type it in that letter case.",
          typed, stored, name());
    }
  }

  @Override
  public Identifier[] listFunctions(String[] namespace) throws NoSuchNamespaceException {
    if (!holdsFunctions(namespace)) {
      existing(namespace);
      return new Identifier[0];
    }
    return Functions.names().stream()
        .map(function -> Identifier.of(namespace, function))
        .toArray(Identifier[]::new);
  }

  @Override
  public UnboundFunction loadFunction(Identifier function) throws NoSuchFunctionException {
    return Functions.find(function.name())
        .filter(found -> holdsFunctions(function.namespace()))
        .orElseThrow(() -> new NoSuchFunctionException(function));
  }

  /** Users call functions in {@code system}, and Spark looks for transforms at the root. */
  static boolean holdsFunctions(String[] namespace) {
    return namespace.length == 0
        || (namespace.length == 1 && namespace[0].equalsIgnoreCase("system"));
  }
}

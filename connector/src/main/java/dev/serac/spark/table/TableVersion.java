package dev.serac.spark.table;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Schema;
import dev.serac.settings.Settings;
import dev.serac.spark.convert.SparkSettings;
import dev.serac.spark.read.ScanSource;
import dev.serac.storage.MovedStorage;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The version of a table that a name stands for: main, another branch, or one fixed snapshot. */
final class TableVersion {
  private final StatementView view;
  private final @Nullable Selector selector;
  private final ScanSource loaded;

  TableVersion(Table table, @Nullable Selector selector) {
    this.view = StatementView.of(table);
    this.selector = selector;
    TableMetadata metadata = table.metadata();
    if (selector == null || selector.branch(metadata).isPresent()) {
      this.loaded = select(table, selector, metadata.schema());
    } else {
      this.loaded = select(table, selector, metadata.schemaOf(selector.snapshot(metadata)));
    }
  }

  private static ScanSource select(Table table, @Nullable Selector selector, Schema schema) {
    TableMetadata metadata = table.metadata();
    if (selector == null) {
      return new ScanSource(table, metadata.currentSnapshot().orElse(null), schema, null);
    }
    return selector
        .branch(metadata)
        .map(branch -> new ScanSource(table, metadata.head(branch).orElse(null), schema, branch))
        .orElseGet(() -> new ScanSource(table, selector.snapshot(metadata), schema, null));
  }

  /** The version as it was when Spark took its schema. */
  ScanSource loaded() {
    return loaded;
  }

  /** The same table at a version, unless its name already gives one. */
  TableVersion at(Selector chosen) {
    if (selector != null) {
      throw Selector.contradiction(selector, chosen);
    }
    return new TableVersion(loaded.table(), chosen);
  }

  boolean isWhole() {
    return selector == null;
  }

  private boolean isFixed() {
    return selector != null && loaded.branch() == null;
  }

  /** What a scan with these options reads in the statement that is being planned. */
  ScanSource current(CaseInsensitiveStringMap options) {
    Table table = moved(isFixed() ? loaded.table() : view.current(), options);
    Optional<Selector> option = Selector.ofOptions(options);
    ScanSource source =
        select(
            table,
            selector != null ? selector : option.or(() -> auditBranch(table)).orElse(null),
            loaded.schema());
    if (selector != null && option.isPresent()) {
      if (!select(table, option.get(), loaded.schema()).equals(source)) {
        throw Selector.contradiction(selector, option.get());
      }
    }
    if (!isFixed()) {
      checkColumns(table.metadata().schema());
    }
    return source;
  }

  private static Table moved(Table table, CaseInsensitiveStringMap options) {
    return new Table(
        table.catalog(),
        table.name(),
        MovedStorage.of(table.storage(), new Settings(options)),
        table.metadata(),
        table.committed(),
        table.staged());
  }

  /** A session that writes to an audit branch reads its own writes. */
  private static Optional<Selector> auditBranch(Table table) {
    return new SparkSettings(CaseInsensitiveStringMap.empty(), Settings.EMPTY)
        .find(null, "spark.wap.branch", null)
        .text()
        .filter(branch -> table.metadata().settings().flag("write.wap.enabled", false))
        .filter(table.metadata().refs()::containsKey)
        .map(branch -> new Selector(Selector.Kind.BRANCH, branch));
  }

  /** Newer files may not fit the columns that Spark planned with. */
  private void checkColumns(Schema current) {
    if (current.id() == loaded.schema().id()) {
      return;
    }
    for (FieldPath path : loaded.schema().paths()) {
      if (current
          .find(path.field().id())
          .filter(now -> fits(now.field(), path.field()))
          .isEmpty()) {
        throw SeracException.invalid(
            "Column %s of %s was dropped or changed after this DataFrame or view was made. Make it again.",
            path, this);
      }
    }
  }

  private static boolean fits(Field now, Field before) {
    return (now.required() || !before.required())
        && (now.type().isNested()
            ? now.type().kind() == before.type().kind()
            : now.type().equals(before.type()));
  }

  /** The table to commit to, which a fixed snapshot does not have. */
  Table writable() {
    if (isFixed()) {
      throw SeracException.invalid(
          "Cannot change %s, which is a fixed snapshot. Name the table or a branch.", this);
    }
    return loaded.table();
  }

  /**
   * Spark finds cached data by equality. That data follows commits, but not changes of schema, and
   * not a tag that moves.
   */
  private List<Object> identity() {
    return List.of(
        view.identity(),
        loaded.schema(),
        isFixed() ? Optional.ofNullable(loaded.snapshot()) : Optional.ofNullable(loaded.branch()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TableVersion that && identity().equals(that.identity());
  }

  @Override
  public int hashCode() {
    return view.identity().hashCode();
  }

  @Override
  public String toString() {
    return loaded.table() + (selector == null ? "" : "." + selector);
  }
}

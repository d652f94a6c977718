package dev.serac.spark.table;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.error.SeracException;
import dev.serac.inspect.MetadataTable;
import java.util.Optional;

/** Finds what a name stands for in a catalog, suffixes such as {@code .files} included. */
public record TableFinder(Catalog catalog) {
  /** Whether a word can follow a table's name. */
  public static boolean isSuffix(String word) {
    return word.equalsIgnoreCase(ChangesTable.SUFFIX)
        || Selector.ofSuffix(word).isPresent()
        || MetadataTable.named(word).isPresent();
  }

  /** A table that really has the name comes before a suffix's reading of it. */
  public Optional<VersionedTable> find(TableName name) {
    return findPlain(name)
        .<VersionedTable>map(SeracTable::of)
        .or(() -> SuffixedName.of(name).flatMap(this::findBySuffix));
  }

  /** Spark offers {@code parquet.`/path`} to the current catalog before it reads the path. */
  private Optional<Table> findPlain(TableName name) {
    try {
      return catalog.find(name);
    } catch (SeracException e) {
      boolean isFileQuery =
          name.name().contains("/") && !name.equals(FileCatalog.atPath(name.name()));
      if (isFileQuery && e.kind() == SeracException.Kind.INVALID_INPUT) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private Optional<VersionedTable> findBySuffix(SuffixedName name) {
    if (name.suffix().equalsIgnoreCase(ChangesTable.SUFFIX)) {
      return findData(name.table()).map(ChangesTable::new);
    }
    Optional<MetadataTable> kind = MetadataTable.named(name.suffix());
    if (kind.isPresent()) {
      return findData(name.table())
          .map(table -> new SparkMetadataTable(table.version(), kind.get()));
    }
    return Selector.ofSuffix(name.suffix())
        .flatMap(selector -> find(name.table()).map(table -> table.at(selector)));
  }

  private Optional<SeracTable> findData(TableName name) {
    return find(name).filter(SeracTable.class::isInstance).map(SeracTable.class::cast);
  }
}

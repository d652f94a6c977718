package dev.serac.spark.table;

import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import java.util.List;
import java.util.Optional;

/**
 * A name taken as a table and a suffix: {@code db.events.tag_q2} or {@code /data/events#tag_q2}.
 */
record SuffixedName(TableName table, String suffix) {
  static Optional<SuffixedName> of(TableName name) {
    String last = name.name();
    if (name.equals(FileCatalog.atPath(last))) {
      int hash = last.lastIndexOf('#');
      int cut = hash < 0 ? hash : Math.max(hash, last.lastIndexOf(','));
      return cut < 0
          ? Optional.empty()
          : Optional.of(
              new SuffixedName(
                  FileCatalog.atPath(last.substring(0, cut)), last.substring(cut + 1)));
    }
    List<String> parts = name.namespace();
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(new SuffixedName(TableName.of(parts.toArray(String[]::new)), last));
  }
}

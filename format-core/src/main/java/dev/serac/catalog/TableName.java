package dev.serac.catalog;

import java.io.Serializable;
import java.util.List;

/** A table's name within its catalog. Each part is plain text, dots and all. */
public record TableName(List<String> namespace, String name) implements Serializable {
  public TableName {
    namespace = List.copyOf(namespace);
  }

  /** The levels of the namespace, then the table's own name. */
  public static TableName of(String... parts) {
    return new TableName(List.of(parts).subList(0, parts.length - 1), parts[parts.length - 1]);
  }

  @Override
  public String toString() {
    String prefix = String.join(".", namespace);
    return prefix.isEmpty() ? name : prefix + "." + name;
  }
}

package dev.serac.sql.statement;

import dev.serac.error.SeracException;
import dev.serac.metadata.Ref;
import dev.serac.metadata.TableMetadata;
import java.util.Optional;

/** A branch or a tag, by name. */
public record RefName(boolean isBranch, String name) {
  /** The ref, if the table has it. One of the other kind is an error. */
  Optional<Ref> find(TableMetadata table) {
    Ref ref = table.refs().get(name);
    if (ref != null && ref.isBranch() != isBranch) {
      throw SeracException.invalid(
          "The table at %s has a %s, not a %s.",
          table.location(), new RefName(!isBranch, name), this);
    }
    return Optional.ofNullable(ref);
  }

  SeracException missingFrom(TableMetadata table) {
    return SeracException.notFound(
        "The table at %s has no %s. Its branches and tags are %s.",
        table.location(), this, table.refs().keySet());
  }

  @Override
  public String toString() {
    return (isBranch ? "branch '" : "tag '") + name + "'";
  }
}

package dev.serac.maintain.check;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import dev.serac.error.SeracException;
import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something wrong with a table, or worth improving.
 *
 * @param file the file concerned, if it is a single one
 * @param remedy what to do, as a call where there is one
 */
public record Finding(Kind kind, @Nullable String file, String detail, String remedy)
    implements Serializable {
  private static final String RESTORE =
      "Restore the file, or roll back to a snapshot without it and expire the others.";
  private static final String ROLL_BACK =
      "Roll back to a snapshot from before the fault, or copy the rows to a new table.";

  /** What was found. Those from {@link #SMALL_FILES} on are advice, and the others damage. */
  public enum Kind {
    MISSING_FILE,
    WRONG_LENGTH,
    UNREADABLE_FILE,
    DUPLICATE_FILE,
    WRONG_MANIFEST_SUMMARY,
    WRONG_SNAPSHOT_SUMMARY,
    WRONG_SEQUENCE_NUMBER,
    WRONG_DELETES,
    WRONG_ROW_IDS,
    WRONG_STATISTICS,
    WRONG_PARTITION,
    SMALL_FILES,
    DELETE_LOAD,
    MANY_MANIFESTS,
    OLD_SNAPSHOTS;

    public boolean isDamage() {
      return compareTo(SMALL_FILES) < 0;
    }
  }

  @FormatMethod
  static Finding damage(
      Kind kind, @Nullable String file, @FormatString String format, @Nullable Object... args) {
    boolean lost = kind.compareTo(Kind.UNREADABLE_FILE) <= 0;
    return new Finding(
        kind, file, String.format(Locale.ROOT, format, args), lost ? RESTORE : ROLL_BACK);
  }

  /** A failure to read is a finding, unless it is the storage that failed and not the file. */
  static Finding unreadable(@Nullable String file, SeracException failure) {
    if (failure.kind() == SeracException.Kind.IO) {
      throw failure;
    }
    boolean missing = failure.kind() == SeracException.Kind.NOT_FOUND;
    return damage(
        missing ? Kind.MISSING_FILE : Kind.UNREADABLE_FILE, file, "%s", failure.getMessage());
  }
}

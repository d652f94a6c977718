package dev.serac.error;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A failure whose message names the table or file, the offending value and the remedy. */
public final class SeracException extends RuntimeException {
  /** What went wrong, for callers that react differently to each. */
  public enum Kind {
    INVALID_INPUT,
    NOT_FOUND,
    ALREADY_EXISTS,
    /** Another commit invalidated this one, which certainly did not land. */
    CONFLICT,
    /** The commit may or may not have landed, so none of its files may be deleted. */
    COMMIT_UNKNOWN,
    CORRUPT,
    UNSUPPORTED,
    /** A file was certainly not stored, as on a full disk or in a read-only folder. */
    UNWRITABLE,
    IO
  }

  private final Kind kind;

  public SeracException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }

  /** Records the cause, and returns this exception for throwing. */
  public SeracException causedBy(Throwable cause) {
    initCause(cause);
    return this;
  }

  @FormatMethod
  public static SeracException of(Kind kind, String format, @Nullable Object... args) {
    return new SeracException(kind, String.format(Locale.ROOT, format, args));
  }

  @FormatMethod
  public static SeracException invalid(String format, @Nullable Object... args) {
    return of(Kind.INVALID_INPUT, format, args);
  }

  @FormatMethod
  public static SeracException notFound(String format, @Nullable Object... args) {
    return of(Kind.NOT_FOUND, format, args);
  }

  @FormatMethod
  public static SeracException alreadyExists(String format, @Nullable Object... args) {
    return of(Kind.ALREADY_EXISTS, format, args);
  }

  @FormatMethod
  public static SeracException conflict(String format, @Nullable Object... args) {
    return of(Kind.CONFLICT, format, args);
  }

  @FormatMethod
  public static SeracException corrupt(String format, @Nullable Object... args) {
    return of(Kind.CORRUPT, format, args);
  }

  @FormatMethod
  public static SeracException unsupported(String format, @Nullable Object... args) {
    return of(Kind.UNSUPPORTED, format, args);
  }

  /** A failed storage call; {@code action} is a verb such as "read". */
  public static SeracException io(String action, String path, Throwable cause) {
    return of(Kind.IO, "Cannot %s %s: %s", action, path, cause).causedBy(cause);
  }

  /** A write that certainly left nothing at its path. */
  public static SeracException unwritable(String path, Throwable cause) {
    return of(
            Kind.UNWRITABLE,
            "Cannot write %s: %s. Check that there is room for it and that its folder is writable.",
            path,
            cause)
        .causedBy(cause);
  }

  /**
   * Blames a file for a failure to decode it. A failure that already names the file, such as an I/O
   * error, passes through, and one of ours keeps its kind.
   */
  public static SeracException inFile(String path, Throwable cause) {
    if (cause instanceof SeracException own) {
      if (String.valueOf(own.getMessage()).contains(path)) {
        return own;
      }
      if (own.kind != Kind.CORRUPT) {
        return of(own.kind, "Cannot read %s: %s", path, own.getMessage()).causedBy(own);
      }
    }
    return corrupt(
            "File %s is truncated or corrupt (%s). Restore it, or roll the table back to a version that does not use it.",
            path, cause instanceof SeracException ? cause.getMessage() : cause)
        .causedBy(cause);
  }

  /** What a read gives, or nothing if what it looks for does not exist. */
  public static <T> Optional<T> unlessMissing(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (SeracException e) {
      if (e.kind == Kind.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }
}

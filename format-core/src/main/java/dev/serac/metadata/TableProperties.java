package dev.serac.metadata;

import dev.serac.format.FileFormat;
import dev.serac.settings.Settings;
import java.util.Set;

/** The table properties that govern metadata and commits, each read in one place. */
public final class TableProperties {
  /** Not stored as a property: setting it upgrades the table. */
  public static final String FORMAT_VERSION = "format-version";

  public static final String FILE_FORMAT = "write.format.default";

  /** Engines show these among the properties, but they are derived from other metadata. */
  static final Set<String> DERIVED =
      Set.of(
          FORMAT_VERSION,
          "uuid",
          "snapshot-count",
          "current-snapshot-id",
          "current-snapshot-summary",
          "current-snapshot-timestamp-ms",
          "current-schema",
          "default-partition-spec",
          "default-sort-order");

  private enum Compression {
    NONE,
    GZIP
  }

  private TableProperties() {}

  public static FileFormat fileFormat(Settings table) {
    return FileFormat.parse(table.text(FILE_FORMAT, "parquet"));
  }

  public static boolean gzipsMetadata(Settings table) {
    return table.choice("write.metadata.compression-codec", Compression.NONE) == Compression.GZIP;
  }

  static int previousVersionsMax(Settings table) {
    return table.intAtLeast(0, "write.metadata.previous-versions-max", 100);
  }

  public static boolean deletesOldMetadata(Settings table) {
    return table.flag("write.metadata.delete-after-commit.enabled", false);
  }

  /** Whether the table owns its files, so that those it no longer needs may be deleted. */
  public static boolean allowsDeletingFiles(Settings table) {
    return table.flag("gc.enabled", true);
  }
}

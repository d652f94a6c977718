package dev.serac.format;

import dev.serac.error.SeracException;
import java.util.Locale;

/** The format of a data or delete file. */
public enum FileFormat {
  PARQUET,
  ORC,
  AVRO,
  PUFFIN;

  /** Reads a name in any letter case. */
  public static FileFormat parse(String name) {
    for (FileFormat format : values()) {
      if (format.name().equalsIgnoreCase(name.strip())) {
        return format;
      }
    }
    throw SeracException.unsupported("Unknown file format '%s'. Use parquet, orc or avro.", name);
  }

  public String extension() {
    return "." + name().toLowerCase(Locale.ROOT);
  }
}

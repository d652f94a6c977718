package dev.serac.storage;

import java.io.Serializable;

/** An entry of a listing. Its path begins with the listed folder, as the caller spelled it. */
public record FileInfo(String path, long length, long modifiedMillis, boolean folder)
    implements Serializable {
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}

package dev.serac.scan;

import dev.serac.manifest.ContentFile;
import dev.serac.storage.InputFile;
import java.io.Serializable;

/** The row groups, stripes or blocks of a data file that start within a run of its bytes. */
public record Split(ScanFile source, long start, long length) implements Serializable {
  public static Split whole(ScanFile source) {
    return new Split(source, 0, source.file().sizeInBytes());
  }

  public ContentFile file() {
    return source.file();
  }

  public InputFile.Range range() {
    return new InputFile.Range(start, length);
  }
}

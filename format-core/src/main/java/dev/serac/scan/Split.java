package dev.serac.scan;

import dev.serac.manifest.ContentFile;
import dev.serac.storage.InputFile;
import java.io.Serializable;

/** The rows of a data file that belong to a run of its bytes. */
public record Split(ScanFile source, long start, long length) implements Serializable {
  public static Split whole(ScanFile source) {
    return new Split(source, 0, source.file().sizeInBytes());
  }

  public ContentFile file() {
    return source.file();
  }

  /** The last split runs to the file's real end, which a table may have recorded wrongly. */
  public InputFile.Range range() {
    boolean last = start + length >= file().sizeInBytes();
    return new InputFile.Range(start, last ? Long.MAX_VALUE - start : length);
  }
}

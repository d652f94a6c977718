package dev.serac.maintain.compact;

import dev.serac.manifest.ContentFile;
import java.util.List;

/**
 * What a compaction did or, in a dry run, would do.
 *
 * @param files the files replaced; {@code addedFiles} and {@code addedBytes} are what took their
 *     place
 * @param failedFiles the files left as they were, because others changed them meanwhile
 * @param droppedDeleteFiles the delete files that a compaction of data left with nothing to delete
 */
public record Rewritten(
    int files,
    long bytes,
    int addedFiles,
    long addedBytes,
    int failedFiles,
    int droppedDeleteFiles) {
  static final Rewritten NOTHING = new Rewritten(0, 0, 0, 0, 0, 0);

  static Rewritten of(List<ContentFile> replaced, List<ContentFile> added) {
    return new Rewritten(replaced.size(), bytes(replaced), added.size(), bytes(added), 0, 0);
  }

  /** An estimate, which takes the bytes to stay the same. */
  static Rewritten planned(List<ContentFile> replaced, int addedFiles) {
    return new Rewritten(replaced.size(), bytes(replaced), addedFiles, bytes(replaced), 0, 0);
  }

  static Rewritten failed(int files) {
    return new Rewritten(0, 0, 0, 0, files, 0);
  }

  static Rewritten dropped(int deleteFiles) {
    return new Rewritten(0, 0, 0, 0, 0, deleteFiles);
  }

  static long bytes(List<ContentFile> files) {
    return files.stream().mapToLong(ContentFile::contentSizeInBytes).sum();
  }

  Rewritten plus(Rewritten other) {
    return new Rewritten(
        files + other.files,
        bytes + other.bytes,
        addedFiles + other.addedFiles,
        addedBytes + other.addedBytes,
        failedFiles + other.failedFiles,
        droppedDeleteFiles + other.droppedDeleteFiles);
  }
}

package dev.serac.spark.rowlevel;

import dev.serac.manifest.ContentFile;
import java.io.Serializable;
import java.util.List;

/**
 * The data and delete files that a statement adds and removes.
 *
 * @param referenced the data files that added deletes refer to
 * @param rowsRemoved how many rows were deleted or updated
 */
record FileChanges(
    List<ContentFile> added, List<ContentFile> removed, List<String> referenced, long rowsRemoved)
    implements Serializable {
  static FileChanges sum(List<FileChanges> parts) {
    return new FileChanges(
        parts.stream().flatMap(part -> part.added.stream()).toList(),
        parts.stream().flatMap(part -> part.removed.stream()).toList(),
        parts.stream().flatMap(part -> part.referenced.stream()).toList(),
        parts.stream().mapToLong(FileChanges::rowsRemoved).sum());
  }
}

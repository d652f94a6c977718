package dev.serac.maintain.paths;

import dev.serac.maintain.paths.DeletePaths.NewFile;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ContentFile.Content;
import dev.serac.manifest.ManifestCopy;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Storage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Rewrites one manifest, on the driver or on an executor.
 *
 * @param deletes the position delete files that were rewritten, by their old paths
 */
record ManifestPaths(
    TableMetadata table,
    Storage storage,
    Relocation relocation,
    Earlier earlier,
    Map<String, NewFile> deletes)
    implements Serializable {

  /** The new length, and the files that are to be copied as they are. */
  record Result(long length, List<String> verbatim) implements Serializable {}

  /** A manifest that was copied before is not staged again, but its length must be worked out. */
  Result rewrite(ManifestFile file) {
    List<String> verbatim = new ArrayList<>();
    byte[] content =
        ManifestCopy.of(
            table,
            storage,
            file,
            entry -> {
              if (entry.isLive()
                  && entry.file().content() != Content.POSITION_DELETES
                  && !earlier.has(entry)) {
                verbatim.add(entry.file().path());
              }
              return entry.withFile(moved(entry));
            });
    if (!earlier.has(file)) {
      storage.overwrite(relocation.staged(file.path()), content);
    }
    return new Result(content.length, verbatim);
  }

  private ContentFile moved(ManifestEntry entry) {
    ContentFile file = entry.file();
    String target = file.onlyDataFile();
    ContentFile moved =
        file.withPaths(
            entry.isLive() ? relocation.moved(file.path()) : relocation.movedIfCovered(file.path()),
            target == null ? null : relocation.movedIfCovered(target));
    NewFile rewritten = entry.isLive() ? deletes.get(file.path()) : null;
    return rewritten == null ? moved : rewritten.applyTo(moved);
  }
}

package dev.serac.maintain.paths;

import dev.serac.data.read.DeleteLoader;
import dev.serac.data.write.DeleteWriter;
import dev.serac.data.write.FileWriters;
import dev.serac.deletes.Positions;
import dev.serac.deletes.PuffinBlob;
import dev.serac.deletes.PuffinReader;
import dev.serac.deletes.PuffinWriter;
import dev.serac.format.BatchWriter;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsModes;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ContentFile.Blob;
import dev.serac.manifest.ManifestEntry;
import dev.serac.schema.Bytes;
import dev.serac.settings.Settings;
import dev.serac.storage.InputFile;
import dev.serac.storage.MemoryOutput;
import dev.serac.storage.OutputFile;
import dev.serac.storage.Storage;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Rewrites position delete files and deletion vectors, whose content names data files. */
record DeletePaths(Storage storage, Settings settings, Relocation relocation)
    implements Serializable {
  private static final String REFERENCED = "referenced-data-file";

  /**
   * What changes in the entries of a rewritten file: its metrics, and each blob by its old offset.
   */
  record NewFile(FileMetrics metrics, Map<Long, Blob> blobs) implements Serializable {
    ContentFile applyTo(ContentFile file) {
      Blob blob = file.blob();
      if (blob == null) {
        return file.withMetrics(metrics);
      }
      return ContentFile.deletionVector(
          file.path(),
          file.partition(),
          FileMetrics.of(file.recordCount(), metrics.sizeInBytes()),
          Objects.requireNonNull(file.referencedDataFile()),
          blobs.getOrDefault(blob.offset(), blob));
    }
  }

  /** Without {@code stage}, only works out what an earlier run made of the file. */
  NewFile rewrite(ManifestEntry entry, boolean stage) {
    ContentFile file = entry.file();
    MemoryOutput output = new MemoryOutput(relocation.staged(file.path()));
    NewFile rewritten = file.isDeletionVector() ? vectors(file, output) : positions(entry, output);
    if (stage) {
      storage.overwrite(output.path(), output.toArray());
    }
    return rewritten;
  }

  private NewFile positions(ManifestEntry entry, OutputFile output) {
    Map<Bytes, Positions> sorted = new TreeMap<>();
    DeleteLoader.positionsByFile(storage, entry)
        .forEach(
            (path, positions) ->
                sorted.put(Bytes.utf8(relocation.movedIfCovered(path)), positions));
    try (BatchWriter writer =
        FileWriters.open(
            entry.file().format(),
            output,
            DeleteLoader.POSITION_DELETE,
            settings,
            MetricsModes.FULL)) {
      sorted.forEach((path, positions) -> DeleteWriter.writePositions(path, positions, writer));
      return new NewFile(writer.finish(), Map.of());
    }
  }

  private NewFile vectors(ContentFile file, OutputFile output) {
    Map<Long, Blob> blobs = new HashMap<>();
    try (InputFile input = storage.open(file.path(), file.sizeInBytes());
        PuffinWriter writer = new PuffinWriter(output)) {
      for (PuffinBlob old : PuffinReader.blobs(input)) {
        Map<String, String> properties = new HashMap<>(old.properties());
        properties.computeIfPresent(REFERENCED, (key, path) -> relocation.movedIfCovered(path));
        PuffinBlob blob =
            writer.add(
                old.type(),
                old.fields(),
                old.snapshotId(),
                old.sequenceNumber(),
                properties,
                PuffinReader.content(input, old));
        blobs.put(old.offset(), new Blob(blob.offset(), blob.length()));
      }
      return new NewFile(FileMetrics.of(0, writer.finish().file()), blobs);
    }
  }
}

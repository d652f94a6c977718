package dev.serac.data.write;

import dev.serac.data.read.DeleteLoader;
import dev.serac.deletes.Positions;
import dev.serac.deletes.PuffinBlob;
import dev.serac.deletes.PuffinWriter;
import dev.serac.error.SeracException;
import dev.serac.format.BatchWriter;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsModes;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.partition.PartitionSpec;
import dev.serac.scan.ScanFile;
import dev.serac.schema.Bytes;
import dev.serac.schema.Primitive;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.LongColumn;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;

/**
 * Records dead rows: as position delete files in a version 2 table, as deletion vectors from
 * version 3. It travels to executors.
 *
 * @param write where and how to write, with the {@code write.delete.*} properties in force
 */
public record DeleteWriter(WriteSpec write, List<PartitionSpec> specs, int formatVersion)
    implements Serializable {
  public static final String GRANULARITY = "write.delete.granularity";

  /** What one position delete file may refer to. */
  public enum Granularity {
    FILE,
    PARTITION
  }

  /**
   * Some rows of a data file.
   *
   * @param source the file, with all the deletes that apply to it so far
   */
  public record Target(ScanFile source, Positions dead) implements Serializable {}

  /**
   * What a commit must do.
   *
   * @param replaced the earlier deletes that the added ones have absorbed, to be removed
   */
  public record Result(List<ContentFile> added, List<ContentFile> replaced)
      implements Serializable {}

  /** A writer for a table; {@code overrides} take the place of its properties. */
  public static DeleteWriter of(
      TableMetadata table, Storage storage, Map<String, String> overrides) {
    if (table.formatVersion() < 2) {
      throw SeracException.unsupported(
          "The table at %s has format version 1, which has no delete files. Use copy-on-write, or set format-version to 2.",
          table.location());
    }
    WriteSpec write =
        WriteSpec.of(table, storage).withSchema(table.allFields()).withSettings(overrides);
    return new DeleteWriter(write.forDeletes(), List.copyOf(table.specs()), table.formatVersion());
  }

  /**
   * Writes the deletes, leaving nothing behind on failure. A data file may be among the targets
   * many times, but in one call of a commit only, since it can have just one deletion vector.
   */
  public Result write(Collection<Target> targets) {
    boolean vectors = formatVersion >= 3;
    boolean perFile = isPerFile();
    List<Target> merged = merge(targets);
    List<ContentFile> replaced = new ArrayList<>();
    if (perFile) {
      merged.forEach(target -> replaced.addAll(absorbEarlier(target, vectors)));
    }
    if (vectors) {
      return new Result(merged.isEmpty() ? List.of() : writeVectors(merged), replaced);
    }
    return new Result(writeFiles(merged, perFile), replaced);
  }

  /** Whether each data file gets a delete file or vector of its own. */
  public boolean isPerFile() {
    return formatVersion >= 3
        || write.settings().choice(GRANULARITY, Granularity.FILE) == Granularity.FILE;
  }

  /** One target for each file that has dead rows, in the order of their paths' bytes. */
  private static List<Target> merge(Collection<Target> targets) {
    Map<Bytes, Target> byPath = new TreeMap<>();
    for (Target target : targets) {
      if (target.dead().count() > 0) {
        byPath
            .computeIfAbsent(
                Bytes.utf8(target.source().file().path()),
                path -> new Target(target.source(), new Positions()))
            .dead()
            .addAll(target.dead());
      }
    }
    return List.copyOf(byPath.values());
  }

  /**
   * Adds a file's earlier positions to its new ones, and returns the delete files that were its
   * alone. A vector also takes in shared files, as readers ignore those once it exists.
   */
  private List<ContentFile> absorbEarlier(Target target, boolean alsoShared) {
    List<ManifestEntry> earlier = target.source().deletes();
    List<ManifestEntry> own =
        earlier.stream().filter(delete -> delete.file().onlyDataFile() != null).toList();
    String path = target.source().file().path();
    target.dead().addAll(DeleteLoader.positions(write.storage(), path, alsoShared ? earlier : own));
    return own.stream().map(ManifestEntry::file).toList();
  }

  private List<ContentFile> writeVectors(List<Target> targets) {
    String path = newLocation(targets.get(0).source().file().partition(), FileFormat.PUFFIN);
    try (PuffinWriter puffin = new PuffinWriter(write.storage().create(path))) {
      List<PuffinBlob> blobs = new ArrayList<>();
      for (Target target : targets) {
        blobs.add(puffin.addDeletionVector(target.source().file().path(), target.dead()));
      }
      long length = puffin.finish().file();
      List<ContentFile> vectors = new ArrayList<>();
      for (Target target : targets) {
        ContentFile data = target.source().file();
        PuffinBlob blob = blobs.get(vectors.size());
        vectors.add(
            ContentFile.deletionVector(
                path,
                data.partition(),
                FileMetrics.of(target.dead().count(), length),
                data.path(),
                new ContentFile.Blob(blob.offset(), blob.length())));
      }
      return vectors;
    }
  }

  private List<ContentFile> writeFiles(List<Target> targets, boolean perFile) {
    Map<Partition, Queue<Target>> byPartition = new LinkedHashMap<>();
    for (Target target : targets) {
      Partition partition = target.source().file().partition();
      byPartition.computeIfAbsent(partition, absent -> new ArrayDeque<>()).add(target);
    }
    List<ContentFile> files = new ArrayList<>();
    try {
      byPartition.forEach(
          (partition, waiting) -> {
            while (!waiting.isEmpty()) {
              files.add(writeFile(partition, waiting, perFile ? 0 : write.targetFileSize()));
            }
          });
    } catch (RuntimeException e) {
      write.storage().delete(files.stream().map(ContentFile::path).toList());
      throw e;
    }
    return files;
  }

  /** Takes at least one target, and more until the file has its size. */
  private ContentFile writeFile(Partition partition, Queue<Target> waiting, long targetSize) {
    FileFormat format = write.format();
    String path = newLocation(partition, format);
    String firstDataFile = waiting.element().source().file().path();
    int before = waiting.size();
    try (BatchWriter file =
        FileWriters.open(
            format,
            write.storage().create(path),
            DeleteLoader.POSITION_DELETE,
            write.settings(),
            MetricsModes.FULL)) {
      do {
        Target target = waiting.remove();
        writePositions(Bytes.utf8(target.source().file().path()), target.dead(), file);
      } while (!waiting.isEmpty() && file.estimatedLength() < targetSize);
      String onlyDataFile = before - waiting.size() == 1 ? firstDataFile : null;
      return ContentFile.positionDeletes(path, format, partition, file.finish(), onlyDataFile);
    }
  }

  /** Adds the rows for one data file to a position delete file. */
  public static void writePositions(Bytes path, Positions dead, BatchWriter file) {
    BytesColumn paths = new BytesColumn();
    LongColumn positions = new LongColumn();
    Runnable flush =
        () -> {
          ColumnValues.fill(paths, Primitive.STRING, path, positions.size());
          file.write(new Batch(positions.size(), List.of(paths, positions)));
          positions.clear();
        };
    dead.forEach(
        0,
        Long.MAX_VALUE,
        position -> {
          if (positions.size() == ReadRequest.DEFAULT_BATCH_SIZE) {
            flush.run();
          }
          positions.append(position);
        });
    flush.run();
  }

  /** Deletes go under their data file's spec, which need not be the current one. */
  private String newLocation(Partition partition, FileFormat format) {
    PartitionSpec spec =
        specs.stream().filter(each -> each.id() == partition.specId()).findFirst().orElseThrow();
    return write.withSpec(spec).newLocation(partition, format);
  }
}

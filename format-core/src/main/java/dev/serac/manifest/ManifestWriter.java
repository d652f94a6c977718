package dev.serac.manifest;

import dev.serac.avro.AvroWriter;
import dev.serac.error.SeracException;
import dev.serac.manifest.ManifestEntry.Status;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.schema.Bytes;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.storage.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.avro.file.CodecFactory;

/**
 * Writes entries to as many manifests as their specs, their contents and the target size require.
 * Each is built in memory and stored by one {@link Storage#write}, so there is nothing to close.
 */
public final class ManifestWriter {
  private static final long DEFAULT_TARGET_SIZE = 8L << 20;

  private record Kind(int specId, boolean holdsDeletes, List<Boolean> uuidSigns) {}

  private final Storage storage;
  private final TableMetadata table;
  private final long snapshotId;
  private final Supplier<String> paths;
  private final long targetSize;
  private final Map<Kind, OpenManifest> open = new LinkedHashMap<>();
  private final Map<Integer, StructType> partitionTypes = new HashMap<>();
  private final List<ManifestFile> finished = new ArrayList<>();

  /** Starts manifests for the snapshot {@code snapshotId}, each at the next of {@code paths}. */
  public ManifestWriter(
      Storage storage, TableMetadata table, long snapshotId, Supplier<String> paths) {
    this.storage = storage;
    this.table = table;
    this.snapshotId = snapshotId;
    this.paths = paths;
    this.targetSize = targetSize(table);
  }

  /** The length at which a manifest is full. */
  public static long targetSize(TableMetadata table) {
    return table
        .settings()
        .longAtLeast(1, "commit.manifest.target-size-bytes", DEFAULT_TARGET_SIZE);
  }

  static CodecFactory codec(TableMetadata table) {
    return AvroWriter.codec(table.settings(), "write.manifest.");
  }

  public void add(ManifestEntry entry) {
    check(entry);
    Partition partition = entry.file().partition();
    Kind kind = new Kind(partition.specId(), !entry.file().isData(), uuidSigns(partition));
    OpenManifest manifest = open.computeIfAbsent(kind, this::start);
    manifest.add(entry);
    if (manifest.length() >= targetSize) {
      finished.add(manifest.finish(storage, snapshotId, kind.holdsDeletes()));
      open.remove(kind);
    }
  }

  private OpenManifest start(Kind kind) {
    Map<String, String> header = OpenManifest.header(table, kind.specId(), kind.holdsDeletes());
    return new OpenManifest(table, kind.specId(), table.formatVersion(), header, paths.get());
  }

  /**
   * The spec orders UUIDs as unsigned bytes, but Apache Iceberg as two signed numbers. Among values
   * of like signs the two agree, so no reader skips a manifest wrongly by its summary.
   */
  private List<Boolean> uuidSigns(Partition partition) {
    List<Field> fields =
        partitionTypes.computeIfAbsent(partition.specId(), table::partitionType).fields();
    List<Boolean> signs = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).type() == Primitive.UUID) {
        Bytes uuid = (Bytes) partition.values().get(i);
        signs.add(uuid != null && uuid.asBuffer().get(0) < 0);
        signs.add(uuid != null && uuid.asBuffer().get(Long.BYTES) < 0);
      }
    }
    return signs;
  }

  /** Refuses what a manifest of this version would silently record as something else. */
  private void check(ManifestEntry entry) {
    ContentFile file = entry.file();
    int neededVersion = file.isDeletionVector() ? 3 : 2;
    if (!file.isData() && table.formatVersion() < neededVersion) {
      throw SeracException.invalid(
          "Cannot add the delete file %s to the version %d table at %s. Set format-version to %d.",
          file.path(), table.formatVersion(), table.location(), neededVersion);
    }
    if (entry.status() == Status.EXISTING
        && entry.dataSequenceNumber() == ManifestEntry.UNASSIGNED) {
      throw SeracException.invalid(
          "The file %s was never committed, so it cannot be kept as existing. Add it.",
          file.path());
    }
  }

  /** Stores what is still open, and returns every manifest written. */
  public List<ManifestFile> finish() {
    open.forEach(
        (kind, manifest) ->
            finished.add(manifest.finish(storage, snapshotId, kind.holdsDeletes())));
    open.clear();
    return List.copyOf(finished);
  }
}

package dev.serac.it.limits;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.data.write.DataWriter;
import dev.serac.data.write.WriteBudget;
import dev.serac.data.write.WriteSpec;
import dev.serac.format.FileMetrics;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.ManifestList;
import dev.serac.manifest.ManifestWriter;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.schema.Json;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Fills an empty table {@code (p INT, v BIGINT) PARTITIONED BY (p)} far faster than statements
 * could. Every data file is a link to one with a single row, in which {@code v} is 1.
 */
final class LargeTable {
  static final long FIRST_COMMIT_MILLIS = 1_600_000_000_000L;

  /** Every so many snapshots, one overwrites the table. */
  static final int SNAPSHOTS_PER_OVERWRITE = 20;

  /** Some file systems allow a file no more links than 65,000. */
  private static final int LINKS_PER_FILE = 50_000;

  private static final Storage DISK = new LocalStorage();

  /** Writes without waiting for the disk. */
  private static final Storage HASTY =
      (Storage)
          Proxy.newProxyInstance(
              Storage.class.getClassLoader(),
              new Class<?>[] {Storage.class},
              (proxy, method, args) ->
                  method.getName().equals("write")
                      ? Files.write(Path.of((String) args[0]), (byte[]) args[1])
                      : method.invoke(DISK, args));

  private final Path folder;
  private final Table table;
  private ContentFile original;
  private int links;

  LargeTable(Path folder) {
    this.folder = folder;
    this.table =
        new FileCatalog("large", folder.getParent().getParent().toString(), DISK, Settings.EMPTY)
            .load(TableName.of("db", folder.getFileName().toString()));
  }

  /** Commits one file for each {@code p} from zero. */
  void addPartitions(int count) throws IOException {
    List<ContentFile> files = new ArrayList<>();
    for (int p = 0; p < count; p++) {
      files.add(file(p));
    }
    Committer.commit(table, Operation.append(files).build());
  }

  /** Makes snapshots with the ids from 1, a second apart, each of which adds its id as a row. */
  void addSnapshots(int count) throws IOException {
    ObjectNode root =
        (ObjectNode) Json.parse(Files.readAllBytes(folder.resolve("metadata/v1.metadata.json")));
    List<ManifestFile> listed = new ArrayList<>();
    for (int id = 1; id <= count; id++) {
      long millis = FIRST_COMMIT_MILLIS + 1000L * id;
      boolean overwrites = id % SNAPSHOTS_PER_OVERWRITE == 1;
      String list = writeList(id, overwrites, listed);
      ObjectNode snapshot = root.withArray("snapshots").addObject();
      snapshot.put("snapshot-id", id).put("sequence-number", id).put("timestamp-ms", millis);
      snapshot.put("manifest-list", list).put("schema-id", 0);
      Json.putIfPresent(snapshot, "parent-snapshot-id", id == 1 ? null : id - 1);
      snapshot.set(
          "summary",
          Json.of(Map.of("operation", overwrites ? Snapshot.OVERWRITE : Snapshot.APPEND)));
      root.withArray("snapshot-log").addObject().put("snapshot-id", id).put("timestamp-ms", millis);
    }
    root.put("current-snapshot-id", count).put("last-sequence-number", count);
    Files.writeString(folder.resolve("metadata/v2.metadata.json"), root.toString());
  }

  private String writeList(int id, boolean overwrites, List<ManifestFile> listed)
      throws IOException {
    TableMetadata metadata = table.metadata();
    ManifestWriter writer = new ManifestWriter(HASTY, metadata, id, this::newMetadataFile);
    writer.add(ManifestEntry.added(id, file(id)));
    List<ManifestFile> manifests = new ArrayList<>(writer.finish());
    manifests.addAll(overwrites ? List.of() : listed);
    ManifestList list = ManifestList.assign(HASTY, metadata, id, manifests);
    listed.clear();
    listed.addAll(list.manifests());
    String path = newMetadataFile();
    list.write(HASTY, path, id, null);
    return path;
  }

  private String newMetadataFile() {
    return folder + "/metadata/" + UUID.randomUUID() + ".avro";
  }

  private ContentFile file(int p) throws IOException {
    if (links++ % LINKS_PER_FILE == 0) {
      StructType type = table.metadata().schema().struct();
      WriteSpec spec = WriteSpec.of(table.metadata(), DISK);
      try (DataWriter writer = DataWriter.clustered(spec, WriteBudget.of(spec))) {
        writer.write(Batch.of(type, List.of(List.of(0, 1L))));
        original = writer.finish().get(0);
      }
    }
    Path link =
        Files.createLink(folder.resolve("data/" + p + ".parquet"), Path.of(original.path()));
    return ContentFile.data(
        link.toString(),
        original.format(),
        Partition.of(0, p),
        FileMetrics.of(1, original.sizeInBytes()),
        null);
  }
}

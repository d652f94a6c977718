package dev.serac.maintain;

import dev.serac.manifest.ContentFile;
import dev.serac.manifest.Manifest;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The files that a version of a table needs, over all its snapshots, by their recorded paths. Any
 * failure to read is thrown, so that nothing is ever deleted on a partial answer.
 */
public final class Reachable {
  /** What a file is to the table. */
  public enum Role {
    DATA,
    POSITION_DELETES,
    EQUALITY_DELETES,
    MANIFEST,
    MANIFEST_LIST,
    STATISTICS,
    METADATA
  }

  private Reachable() {}

  /** Finds the files, with {@code workers} reading the manifests. */
  public static Map<String, Role> files(TableMetadata table, Storage storage, Workers workers) {
    Manifests manifests = Manifests.of(table, storage);
    Map<String, ManifestFile> listed = new LinkedHashMap<>();
    Workers.LOCAL
        .map(table.snapshots(), manifests::list)
        .forEach(list -> list.forEach(file -> listed.putIfAbsent(file.path(), file)));

    Map<String, Role> files = new HashMap<>();
    workers
        .map(List.copyOf(listed.values()), file -> liveFiles(manifests.read(file)))
        .forEach(files::putAll);
    listed.keySet().forEach(path -> files.put(path, Role.MANIFEST));
    table.snapshots().stream()
        .filter(snapshot -> snapshot.manifestList() != null)
        .forEach(snapshot -> files.put(snapshot.manifestList(), Role.MANIFEST_LIST));
    table.statistics().forEach(file -> files.put(file.path(), Role.STATISTICS));
    table.partitionStatistics().forEach(file -> files.put(file.path(), Role.STATISTICS));
    table.metadataLog().forEach(entry -> files.put(entry.file(), Role.METADATA));
    if (table.metadataFile() != null) {
      files.put(table.metadataFile(), Role.METADATA);
    }
    return files;
  }

  private static Map<String, Role> liveFiles(Manifest manifest) {
    Map<String, Role> files = new HashMap<>();
    manifest.live().stream()
        .mapToObj(row -> manifest.entry(row).file())
        .forEach(file -> files.put(file.path(), role(file)));
    return files;
  }

  private static Role role(ContentFile file) {
    return switch (file.content()) {
      case DATA -> Role.DATA;
      case POSITION_DELETES -> Role.POSITION_DELETES;
      case EQUALITY_DELETES -> Role.EQUALITY_DELETES;
    };
  }
}

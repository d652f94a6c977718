package dev.serac.maintain;

import dev.serac.manifest.ContentFile;
import dev.serac.manifest.Manifest;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/**
 * The files that a version of a table needs, over all its snapshots, by their recorded paths. Any
 * failure to read is thrown, so that nothing is ever deleted on a partial answer.
 */
public final class Reachable {
  private static final int FIRST_ROUND = 32;

  /** What a file is to the table. Each kind is reached through later ones. */
  public enum Role {
    DATA,
    POSITION_DELETES,
    EQUALITY_DELETES,
    MANIFEST,
    MANIFEST_LIST,
    STATISTICS,
    METADATA;

    public boolean isContent() {
      return compareTo(MANIFEST) < 0;
    }
  }

  /** A needed file. The length is the recorded one, or {@link Storage#UNKNOWN_LENGTH}. */
  public record Need(String path, Role role, long length) implements Serializable {
    public static Need of(ManifestFile manifest) {
      return new Need(manifest.path(), Role.MANIFEST, manifest.length());
    }
  }

  private final TableMetadata table;
  private final Manifests manifests;
  private final LongFunction<Workers> workers;
  private final List<ManifestFile> listed;

  /**
   * Reads the manifest lists. {@code workers} chooses where manifests of a total length are read.
   */
  public Reachable(TableMetadata table, Storage storage, LongFunction<Workers> workers) {
    this.table = table;
    this.manifests = Manifests.of(table, storage);
    this.workers = workers;
    List<Snapshot> newestFirst = new ArrayList<>(table.snapshots());
    Collections.reverse(newestFirst);
    this.listed = Manifests.distinct(newestFirst, manifests::list);
  }

  /** Every manifest once, those of the newest snapshot first. */
  public List<ManifestFile> manifests() {
    return listed;
  }

  /** Every needed file once. */
  public Collection<Need> all() {
    Map<String, Need> byPath = new LinkedHashMap<>();
    Manifests reader = manifests;
    map(listed, file -> contentOf(reader.read(file)))
        .forEach(needs -> needs.forEach(need -> byPath.put(need.path(), need)));
    metadata().forEach(need -> byPath.put(need.path(), need));
    return byPath.values();
  }

  /** The needed files other than data and delete files. */
  public List<Need> metadata() {
    List<Need> needs = new ArrayList<>(namedIn(table));
    listed.forEach(file -> needs.add(Need.of(file)));
    return needs;
  }

  /** The files that a metadata file names itself. */
  public static List<Need> namedIn(TableMetadata table) {
    List<Need> needs = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots()) {
      if (snapshot.manifestList() != null) {
        needs.add(new Need(snapshot.manifestList(), Role.MANIFEST_LIST, Storage.UNKNOWN_LENGTH));
      }
    }
    table
        .statistics()
        .forEach(file -> needs.add(new Need(file.path(), Role.STATISTICS, file.sizeInBytes())));
    table
        .partitionStatistics()
        .forEach(file -> needs.add(new Need(file.path(), Role.STATISTICS, file.sizeInBytes())));
    table
        .metadataLog()
        .forEach(entry -> needs.add(new Need(entry.file(), Role.METADATA, Storage.UNKNOWN_LENGTH)));
    if (table.metadataFile() != null) {
      needs.add(new Need(table.metadataFile(), Role.METADATA, Storage.UNKNOWN_LENGTH));
    }
    return needs;
  }

  /** The live files of a manifest. */
  public static List<Need> contentOf(Manifest manifest) {
    return manifest.live().stream().mapToObj(row -> need(manifest.entry(row).file())).toList();
  }

  private static Need need(ContentFile file) {
    Role role =
        switch (file.content()) {
          case DATA -> Role.DATA;
          case POSITION_DELETES -> Role.POSITION_DELETES;
          case EQUALITY_DELETES -> Role.EQUALITY_DELETES;
        };
    return new Need(file.path(), role, file.sizeInBytes());
  }

  /**
   * Shows {@code visitor} each needed data or delete file that has the same name as a suspect. It
   * removes those that it clears, and manifests are read only while any are left.
   */
  public void matchContent(Collection<String> suspects, Consumer<String> visitor) {
    Manifests reader = manifests;
    int from = 0;
    for (int round = FIRST_ROUND; from < listed.size() && !suspects.isEmpty(); round *= 8) {
      Set<String> names = new HashSet<>();
      suspects.forEach(path -> names.add(Place.nameOf(path)));
      int to = Math.min(from + round, listed.size());
      map(listed.subList(from, to), file -> named(names, reader.read(file)))
          .forEach(paths -> paths.forEach(visitor));
      from = to;
    }
  }

  private static List<String> named(Set<String> names, Manifest manifest) {
    return manifest.live().stream()
        .mapToObj(manifest::path)
        .filter(path -> names.contains(Place.nameOf(path)))
        .toList();
  }

  private <R> List<R> map(List<ManifestFile> files, Workers.Step<ManifestFile, R> step) {
    return Manifests.map(files, workers, step);
  }
}

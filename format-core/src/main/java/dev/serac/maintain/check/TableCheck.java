package dev.serac.maintain.check;

import dev.serac.catalog.Table;
import dev.serac.data.read.TableRead;
import dev.serac.error.SeracException;
import dev.serac.filter.Truth;
import dev.serac.maintain.Reachable;
import dev.serac.maintain.Reachable.Need;
import dev.serac.maintain.Reachable.Role;
import dev.serac.maintain.check.Finding.Kind;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.scan.Shares;
import dev.serac.schema.StructType;
import dev.serac.storage.FileInfo;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/**
 * Checks a table without changing it: the files of every snapshot, and the entries of each branch
 * and tag.
 *
 * @param workers chooses where to work, by the bytes to read
 */
public record TableCheck(Table table, LongFunction<Workers> workers) {
  private static final int FILES_PER_STEP = 256;

  /** Asking for a file's length takes about as long as reading this much. */
  private static final int BYTES_PER_REQUEST = 1024;

  /** A check on this machine's threads. */
  public static TableCheck of(Table table) {
    return new TableCheck(table, bytes -> Workers.LOCAL);
  }

  /** Damage or, if there is none, advice. */
  public List<Finding> run(boolean deep) {
    List<Finding> damage = damage(deep);
    return damage.isEmpty() ? new Advice(table, workers).find() : damage;
  }

  /**
   * What is broken. It stops at the first level with a lost file, since the next is reached through
   * it. With {@code deep}, the files of each branch and tag are read and compared with their
   * entries.
   */
  public List<Finding> damage(boolean deep) {
    TableMetadata metadata = table.metadata();
    // What is checked must be what is stored, and not what was remembered of it.
    Manifests.clearCache();
    List<Finding> findings = new ArrayList<>(lost(Reachable.namedIn(metadata)));
    try {
      if (findings.stream().allMatch(finding -> finding.kind() != Kind.MISSING_FILE)) {
        Reachable reachable = new Reachable(metadata, table.storage(), workers);
        List<Finding> manifests = lost(reachable.manifests().stream().map(Need::of).toList());
        findings.addAll(manifests);
        if (manifests.isEmpty()) {
          findings.addAll(
              lost(reachable.all().stream().filter(need -> need.role().isContent()).toList()));
          checkEntries(reachable.manifests(), deep, findings);
        }
      }
    } catch (SeracException e) {
      findings.add(Finding.unreadable(null, e));
    }
    return findings.stream().distinct().toList();
  }

  private void checkEntries(List<ManifestFile> listed, boolean deep, List<Finding> findings) {
    TableMetadata metadata = table.metadata();
    Manifests manifests = Manifests.of(metadata, table.storage());
    Manifests.map(listed, workers, file -> ManifestCheck.run(manifests, file))
        .forEach(findings::addAll);
    List<Snapshot> heads =
        metadata.refs().values().stream()
            .map(Ref::snapshotId)
            .distinct()
            .map(id -> metadata.snapshot(id).orElseThrow())
            .toList();
    heads.forEach(head -> findings.addAll(new SnapshotCheck(metadata, manifests, head).run()));
    if (deep) {
      Set<String> reported =
          findings.stream().map(Finding::file).filter(Objects::nonNull).collect(Collectors.toSet());
      ContentCheck content =
          new ContentCheck(TableRead.of(metadata, table.storage(), StructType.of(), Truth.TRUE));
      for (ManifestFile file : Manifests.distinct(heads, manifests::list)) {
        List<ManifestEntry> entries =
            manifests.entries(file).stream()
                .filter(entry -> entry.isLive() && !reported.contains(entry.file().path()))
                .toList();
        workers
            .apply(entries.stream().mapToLong(entry -> entry.file().contentSizeInBytes()).sum())
            .map(entries, content::run)
            .forEach(findings::addAll);
      }
    }
  }

  /** Old metadata files may have been pruned, and nothing reads them. */
  private List<Finding> lost(Collection<Need> needs) {
    Storage storage = table.storage();
    List<Need> files = needs.stream().filter(need -> need.role() != Role.METADATA).toList();
    int perStep = Math.min(FILES_PER_STEP, 1 + files.size() / FILES_PER_STEP);
    return workers
        .apply((long) files.size() * BYTES_PER_REQUEST)
        .map(
            Shares.deal(files, need -> 1, perStep),
            group -> group.stream().flatMap(need -> lost(storage, need).stream()).toList())
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private static Optional<Finding> lost(Storage storage, Need need) {
    Optional<FileInfo> found = storage.stat(need.path());
    if (found.isEmpty()) {
      return Optional.of(Finding.damage(Kind.MISSING_FILE, need.path(), "It does not exist."));
    }
    return found
        .filter(file -> need.length() != Storage.UNKNOWN_LENGTH && file.length() != need.length())
        .map(
            file ->
                Finding.damage(
                    Kind.WRONG_LENGTH,
                    need.path(),
                    "It has %d bytes, but %d are recorded.",
                    file.length(),
                    need.length()));
  }
}

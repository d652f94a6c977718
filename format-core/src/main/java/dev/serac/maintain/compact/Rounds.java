package dev.serac.maintain.compact;

import dev.serac.catalog.Table;
import dev.serac.commit.Branches;
import dev.serac.commit.Commit;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.error.SeracException;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Snapshot;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.settings.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits a compaction's groups, a round at a time. A conflict costs only the groups it touches.
 */
final class Rounds {
  private static final Logger LOG = LoggerFactory.getLogger(Rounds.class);

  /** The version that the new files were written for, against which each commit is checked. */
  private final Table planned;

  private final String branch;
  private final Snapshot read;
  private final boolean keepsAge;
  private final int maxFailures;
  private Table table;
  private Rewritten total = Rewritten.NOTHING;
  private int failures;

  /** {@code keepsAge} gives new data the sequence number of the snapshot that was read. */
  Rounds(Table table, String branch, Snapshot read, boolean keepsAge, CompactionOptions options) {
    this.planned = table;
    this.table = table;
    this.branch = branch;
    this.read = read;
    this.keepsAge = keepsAge;
    this.maxFailures = options.maxFailedCommits;
  }

  Table table() {
    return table;
  }

  Rewritten total() {
    return total;
  }

  /** Writes and commits the groups of one round, which replace {@code fileCount} files. */
  void run(int fileCount, Supplier<List<Replacement>> writing) {
    int before = total.files();
    try {
      commit(writing.get());
    } catch (SeracException e) {
      if (e.kind() == SeracException.Kind.COMMIT_UNKNOWN || ++failures > maxFailures) {
        throw e;
      }
      LOG.warn("A round of compaction failed in {}; the others go on", table, e);
    }
    total = total.plus(Rewritten.failed(fileCount - (total.files() - before)));
    LOG.info("Compacting {}: {}", table, total);
  }

  private void commit(List<Replacement> groups) {
    Commit commit;
    try {
      commit = Committer.commit(planned, operation(groups));
    } catch (SeracException e) {
      if (e.kind() == SeracException.Kind.COMMIT_UNKNOWN) {
        throw e;
      }
      List<Replacement> rest =
          e.kind() == SeracException.Kind.CONFLICT ? untouched(groups) : List.of();
      if (rest.isEmpty() || rest.size() == groups.size()) {
        discard(table, groups);
        throw e;
      }
      LOG.warn("Compaction leaves out the files that others changed meanwhile: {}", e.getMessage());
      discard(table, groups.stream().filter(group -> !rest.contains(group)).toList());
      commit(rest);
      return;
    }
    table = commit.table();
    Rewritten done =
        Rewritten.of(all(groups, Replacement::removed), all(groups, Replacement::added));
    boolean ofData = groups.get(0).removed().get(0).isData();
    total = total.plus(done).plus(Rewritten.dropped(ofData ? droppedDeleteFiles(commit) : 0));
  }

  private Operation operation(List<Replacement> groups) {
    List<ContentFile> removed = new ArrayList<>(all(groups, Replacement::removed));
    List<ContentFile> added = all(groups, Replacement::added);
    List<ScanFile> sources = all(groups, Replacement::sources);
    boolean ofData = removed.get(0).isData();
    if (ofData) {
      removed.addAll(spentSharedDeletes(sources));
    }
    return Operation.rewrite(read, removed, added)
        .branch(branch)
        .dataSequenceNumber(keepsAge ? read.sequenceNumber() : null)
        .referencing(ofData ? List.of() : sources.stream().map(file -> file.file().path()).toList())
        .build();
  }

  /** The commit itself drops those that name one file; for the rest, every file must be asked. */
  private Collection<ContentFile> spentSharedDeletes(List<ScanFile> sources) {
    Map<ContentFile.Key, ContentFile> spent = new HashMap<>();
    sources.stream()
        .flatMap(LiveFiles::deletesOf)
        .filter(delete -> delete.onlyDataFile() == null)
        .forEach(delete -> spent.put(delete.key(), delete));
    if (!spent.isEmpty()) {
      Map<String, ScanFile> others = liveFiles();
      Set<ContentFile.Key> live = LiveFiles.usedBy(others.values());
      sources.forEach(source -> others.remove(source.file().path()));
      spent.keySet().retainAll(live);
      spent.keySet().removeAll(LiveFiles.usedBy(others.values()));
    }
    return spent.values();
  }

  /** The groups whose files are still there, and have no deletes that their copies would miss. */
  private List<Replacement> untouched(List<Replacement> groups) {
    table = table.refresh();
    Map<String, ScanFile> live = liveFiles();
    return groups.stream()
        .filter(
            group ->
                group.sources().stream()
                    .allMatch(
                        source -> {
                          ScanFile now = live.get(source.file().path());
                          return now != null && binding(now, group).equals(binding(source, group));
                        }))
        .toList();
  }

  /** Equality deletes carry over to copies that keep their age and partition. */
  private Set<ContentFile.Key> binding(ScanFile file, Replacement group) {
    int specId = file.file().partition().specId();
    boolean carriesOver =
        keepsAge && group.added().stream().allMatch(added -> added.partition().specId() == specId);
    return LiveFiles.deletesOf(file)
        .filter(delete -> !carriesOver || delete.content() == ContentFile.Content.POSITION_DELETES)
        .map(ContentFile::key)
        .collect(Collectors.toSet());
  }

  private Map<String, ScanFile> liveFiles() {
    Map<String, ScanFile> files = new HashMap<>();
    Scan.of(table.metadata(), table.storage(), Branches.head(table.metadata(), branch))
        .plan()
        .files()
        .forEach(file -> files.put(file.file().path(), file));
    return files;
  }

  private static int droppedDeleteFiles(Commit commit) {
    Snapshot snapshot = commit.snapshot();
    return snapshot == null
        ? 0
        : new Settings(snapshot.summary()).intAtLeast(0, "removed-delete-files", 0);
  }

  /** Deletes the new files of groups that will not be committed. */
  static void discard(Table table, List<Replacement> groups) {
    table.storage().delete(ContentFile.paths(all(groups, Replacement::added)));
  }

  private static <T> List<T> all(List<Replacement> groups, Function<Replacement, List<T>> part) {
    return groups.stream().flatMap(group -> part.apply(group).stream()).toList();
  }
}

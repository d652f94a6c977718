package dev.serac.maintain.expire;

import dev.serac.catalog.MetadataFiles;
import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.error.SeracException;
import dev.serac.maintain.Deletion;
import dev.serac.maintain.Ownership;
import dev.serac.maintain.Reachable.Need;
import dev.serac.maintain.Reachable.Role;
import dev.serac.metadata.Change;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Environment;
import dev.serac.storage.FileInfo;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Expires snapshots and, once that has certainly landed, deletes what was reachable before and is
 * not now.
 *
 * @param workers chooses where manifests of a total length are read
 */
public record Expiry(Table table, Retention retention, LongFunction<Workers> workers) {
  private static final Logger LOG = LoggerFactory.getLogger(Expiry.class);

  /** The table afterwards, and the files that went. Only a dry run knows every file's length. */
  public record Result(Table table, List<Need> files) {
    public long count(Role role) {
      return files.stream().filter(file -> file.role() == role).count();
    }

    public long bytes() {
      return files.stream().mapToLong(file -> Math.max(0, file.length())).sum();
    }
  }

  public Result run(boolean dryRun) {
    return dryRun ? preview() : run(Deletion.DEFAULT);
  }

  public Result run(Deletion deletion) {
    AtomicReference<@Nullable TableMetadata> before = new AtomicReference<>();
    Table after =
        Committer.alter(
            table,
            latest -> {
              List<Change> changes = changes(latest);
              if (!changes.isEmpty()) {
                before.set(latest);
              }
              return changes;
            });
    TableMetadata planned = before.get();
    if (planned == null) {
      return new Result(after, List.of());
    }
    checkNoRefWasLost(planned, after);
    Released released = new Released(planned, after, workers);
    released.spareLateArrivals();
    List<Need> files = released.owned();
    LOG.info("Expiring snapshots of {} releases {} files.", table, files.size());
    deletion.run(table.storage(), files.stream().map(Need::path).toList());
    return new Result(after, files);
  }

  private Result preview() {
    List<Need> files =
        new Released(table.metadata(), table.stage(changes(table.metadata())), workers).owned();
    return new Result(table, Workers.LOCAL.map(files, this::measured));
  }

  private Need measured(Need file) {
    return file.length() != Storage.UNKNOWN_LENGTH
        ? file
        : new Need(
            file.path(),
            file.role(),
            table.storage().stat(file.path()).map(FileInfo::length).orElse(0L));
  }

  private List<Change> changes(TableMetadata latest) {
    Ownership.requireDeletable(table, latest, "expire the snapshots of");
    long now = Environment.nowMillis();
    List<Change> changes = new ArrayList<>(retention.changes(latest, now));
    if (retention.cleansLayout()) {
      changes.addAll(UnusedLayout.removals(latest.apply(changes, now), table.storage()));
    }
    return changes;
  }

  /**
   * A REST catalog applies an expiry even if a ref has been made since, and drops that ref with its
   * snapshot. No request can forbid it.
   */
  private void checkNoRefWasLost(TableMetadata before, Table after) {
    for (TableMetadata unseen : MetadataFiles.between(before, after).orElse(List.of())) {
      unseen
          .refs()
          .forEach(
              (name, ref) -> {
                if (!before.refs().containsKey(name)
                    && !after.metadata().refs().containsKey(name)
                    && after.metadata().snapshot(ref.snapshotId()).isEmpty()) {
                  throw SeracException.conflict(
                      "The snapshots of %s expired, but %s was made at snapshot %d meanwhile and went with it. No file was deleted: to get its rows back, read %s.",
                      table, name, ref.snapshotId(), unseen.metadataFile());
                }
              });
    }
  }
}

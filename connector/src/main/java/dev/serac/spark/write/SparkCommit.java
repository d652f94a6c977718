package dev.serac.spark.write;

import dev.serac.catalog.Table;
import dev.serac.commit.Branches;
import dev.serac.commit.Commit;
import dev.serac.commit.Committer;
import dev.serac.commit.Marker;
import dev.serac.commit.Operation;
import dev.serac.error.SeracException;
import dev.serac.maintain.Upkeep;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.spark.convert.SparkSettings;
import dev.serac.spark.job.SparkWorkers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.JavaConverters;

/**
 * One statement's commit: the branch, labels and marker that its settings give, and its outcome.
 */
public final class SparkCommit {
  private static final Logger LOG = LoggerFactory.getLogger(SparkCommit.class);
  private static final String SNAPSHOT_PROPERTY = "snapshot-property.";

  private final Table table;
  private final String branch;
  private final boolean stageOnly;
  private final Map<String, String> summary = new HashMap<>();
  private final @Nullable Marker marker;
  private boolean mayHaveLanded;

  /**
   * Reads the options and the active session's settings.
   *
   * @param namedBranch the branch in the table's name, if there is one
   */
  public SparkCommit(Table table, @Nullable String namedBranch, CaseInsensitiveStringMap options) {
    SparkSettings settings = new SparkSettings(options, table.metadata().settings());
    boolean audits = table.metadata().settings().flag("write.wap.enabled", false);
    Optional<String> wapId = settings.find(null, "spark.wap.id", null).text().filter(id -> audits);
    Optional<String> wapBranch =
        settings.find(null, "spark.wap.branch", null).text().filter(name -> audits);
    if (wapId.isPresent() && wapBranch.isPresent()) {
      throw SeracException.invalid(
          "Cannot write to %s with both spark.wap.id and spark.wap.branch set. Unset one.", table);
    }
    List<String> branches =
        Stream.of(Optional.ofNullable(namedBranch), settings.option("branch").text(), wapBranch)
            .flatMap(Optional::stream)
            .distinct()
            .toList();
    if (branches.size() > 1) {
      throw SeracException.invalid(
          "The name of %s, the option branch and spark.wap.branch give different branches: %s. Keep one.",
          table, branches);
    }
    this.table = table;
    this.branch = branches.isEmpty() ? Ref.MAIN : branches.get(0);
    this.stageOnly = wapId.isPresent();
    this.marker = marker(settings);
    summary.put("spark.app.id", SparkSession.active().sparkContext().applicationId());
    addLabels(
        JavaConverters.mapAsJavaMap(SQLConf.get().getAllConfs()),
        WriteOptions.CONF + SNAPSHOT_PROPERTY);
    addLabels(options.asCaseSensitiveMap(), SNAPSHOT_PROPERTY);
    wapId.ifPresent(id -> summary.put("wap.id", id));
  }

  private SparkCommit(SparkCommit stream, Epoch epoch) {
    this.table = stream.table;
    this.branch = stream.branch;
    this.stageOnly = stream.stageOnly;
    this.marker = epoch.marker();
    summary.putAll(stream.summary);
    summary.putAll(epoch.labels());
  }

  /** The commit of one micro-batch of the stream that has these settings. */
  SparkCommit of(Epoch epoch) {
    return new SparkCommit(this, epoch);
  }

  public Table table() {
    return table;
  }

  /** The snapshot that the statement builds on, or replaces. A tag is refused. */
  public @Nullable Snapshot head() {
    return Branches.head(Objects.requireNonNullElse(table.committed(), table.metadata()), branch);
  }

  /** Whether to commit even if no file changes. An audit publishes by its id or branch later. */
  public boolean hasMoreThanFiles() {
    boolean makesBranch = !branch.equals(Ref.MAIN) && !table.metadata().refs().containsKey(branch);
    return marker != null || !table.staged().isEmpty() || stageOnly || makesBranch;
  }

  /** An operation with this statement's branch, labels and marker. */
  public Operation complete(Operation.Builder operation) {
    return operation.branch(branch).stageOnly(stageOnly).summary(summary).marker(marker).build();
  }

  /** Commits, or if the marker shows that this has been done before, deletes the new files. */
  public Commit commit(Operation.Builder builder) {
    Operation operation = complete(builder);
    mayHaveLanded = true;
    Commit commit;
    try {
      commit = Committer.commit(table, operation);
    } catch (SeracException e) {
      mayHaveLanded = e.kind() == SeracException.Kind.COMMIT_UNKNOWN;
      throw e;
    }
    if (commit.snapshot() == null && marker != null) {
      LOG.warn("Skipped a write to {}, which already has {}", table, marker);
      mayHaveLanded = false;
      abort(operation.added());
    }
    if (commit.snapshot() != null && branch.equals(Ref.MAIN) && !stageOnly) {
      Upkeep.afterCommit(
          commit.table(),
          commit.snapshot(),
          bytes -> SparkWorkers.forBytes(SparkSession.active(), "Maintain: " + table, bytes));
    }
    return commit;
  }

  /** Deletes new files, unless the table may refer to them: Spark aborts after any failure. */
  public void abort(List<ContentFile> files) {
    if (!mayHaveLanded) {
      table.storage().delete(ContentFile.paths(files));
    }
  }

  private void addLabels(Map<String, String> source, String prefix) {
    source.forEach(
        (key, value) -> {
          if (key.regionMatches(true, 0, prefix, 0, prefix.length())) {
            summary.put(key.substring(prefix.length()), value);
          }
        });
  }

  private @Nullable Marker marker(SparkSettings settings) {
    Optional<String> application =
        settings.find("txnAppId", WriteOptions.CONF + "txnAppId", null).text();
    Optional<Long> version =
        settings.find("txnVersion", WriteOptions.CONF + "txnVersion", null).findLong();
    if (application.isPresent() != version.isPresent()) {
      throw SeracException.invalid(
          "A write to %s has only one of txnAppId and txnVersion. Set both, or neither.", table);
    }
    return application.map(id -> new Marker(id, version.orElseThrow())).orElse(null);
  }
}

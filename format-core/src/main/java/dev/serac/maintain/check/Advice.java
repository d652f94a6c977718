package dev.serac.maintain.check;

import dev.serac.catalog.Table;
import dev.serac.filter.Truth;
import dev.serac.maintain.check.Finding.Kind;
import dev.serac.maintain.compact.Compaction;
import dev.serac.maintain.compact.Rewritten;
import dev.serac.maintain.expire.Retention;
import dev.serac.maintain.manifests.ManifestRewrite;
import dev.serac.metadata.Change;
import dev.serac.metadata.Ref;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.TableProperties;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/** What slows a sound table down, each with the call that mends it. */
final class Advice {
  private static final int MANY_DELETE_FILES = 5;
  private static final double MANY_DELETED_ROWS = 0.3;
  private static final int SPARE_MANIFESTS = 10;

  private final Table table;
  private final LongFunction<Workers> workers;
  private final List<Finding> findings = new ArrayList<>();

  Advice(Table table, LongFunction<Workers> workers) {
    this.table = table;
    this.workers = workers;
  }

  List<Finding> find() {
    TableMetadata metadata = table.metadata();
    Rewritten compaction =
        new Compaction(table, Ref.MAIN, Truth.TRUE, null, Map.of(), workers).run(true);
    if (compaction.addedFiles() < compaction.files()) {
      add(
          Kind.SMALL_FILES,
          compaction.files() + " data files would fit in " + compaction.addedFiles(),
          "rewrite_data_files",
          "");
    }
    long burdened =
        Scan.of(metadata, table.storage(), metadata.currentSnapshot().orElse(null))
            .plan()
            .files()
            .stream()
            .filter(Advice::isBurdened)
            .count();
    if (burdened > 0) {
      add(
          Kind.DELETE_LOAD,
          burdened + " data files have many deleted rows or delete files",
          "rewrite_data_files",
          ", options => map('delete-file-threshold', '" + MANY_DELETE_FILES + "')");
    }
    ManifestRewrite.Result manifests =
        new ManifestRewrite(table, metadata.spec().id(), workers).run(true);
    if (manifests.rewritten() - manifests.added() >= SPARE_MANIFESTS) {
      add(
          Kind.MANY_MANIFESTS,
          manifests.rewritten() + " manifests would fit in " + manifests.added(),
          "rewrite_manifests",
          "");
    }
    for (Change change : Retention.DEFAULT.changes(metadata, System.currentTimeMillis())) {
      if (change instanceof Change.RemoveSnapshots due
          && TableProperties.allowsDeletingFiles(metadata.settings())) {
        add(
            Kind.OLD_SNAPSHOTS,
            due.snapshotIds().size() + " snapshots are past their retention",
            "expire_snapshots",
            "");
      }
    }
    return findings;
  }

  private static boolean isBurdened(ScanFile file) {
    return file.hasDeletesOver(MANY_DELETE_FILES, MANY_DELETED_ROWS);
  }

  private void add(Kind kind, String detail, String procedure, String moreArguments) {
    List<String> parts = new ArrayList<>(table.name().namespace());
    parts.add(table.name().name());
    String name = parts.stream().map(Advice::quoted).collect(Collectors.joining("."));
    String literal = name.replace("\\", "\\\\").replace("'", "\\'");
    findings.add(
        new Finding(
            kind,
            null,
            detail + ".",
            "CALL %s.system.%s('%s'%s)"
                .formatted(quoted(table.catalog().name()), procedure, literal, moreArguments)));
  }

  private static String quoted(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : "`" + name.replace("`", "``") + "`";
  }
}

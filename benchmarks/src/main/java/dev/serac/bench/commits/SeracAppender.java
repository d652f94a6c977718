package dev.serac.bench.commits;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.error.SeracException;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.loopback.race.Contender;
import dev.serac.loopback.race.Entry.Ending;
import dev.serac.loopback.race.Venue;
import dev.serac.manifest.ContentFile;
import dev.serac.partition.Partition;
import dev.serac.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Appends through Serac's Java API. */
public final class SeracAppender implements Contender {
  private final Catalog catalog;
  private final Map<String, Table> tables = new HashMap<>();

  public SeracAppender(Map<String, String> settings) {
    catalog = Catalogs.open(Venue.CATALOG, new Settings(settings), new Configuration());
  }

  @Override
  public void commit(String name, long id) {
    Table table =
        tables.computeIfAbsent(name, key -> catalog.load(TableName.of(Venue.NAMESPACE, name)));
    ContentFile file =
        ContentFile.data(
            CommitRate.fileOf(id),
            FileFormat.PARQUET,
            Partition.of(0),
            FileMetrics.of(CommitRate.FILE_ROWS, CommitRate.FILE_BYTES),
            null);
    tables.put(name, Committer.commit(table, Operation.append(List.of(file)).build()).table());
  }

  @Override
  public Ending meaning(RuntimeException failure) {
    return failure instanceof SeracException own && own.kind() != SeracException.Kind.COMMIT_UNKNOWN
        ? Ending.FAILED
        : Ending.UNKNOWN;
  }
}

package dev.serac.bench.commits;

import dev.serac.loopback.race.Contender;
import dev.serac.loopback.race.Entry.Ending;
import dev.serac.loopback.race.Venue;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/** Appends through Apache Iceberg's Java API, as its Spark connector does for an INSERT. */
public final class IcebergAppender implements Contender {
  private final Catalog catalog;
  private final Map<String, Table> tables = new HashMap<>();

  public IcebergAppender(Map<String, String> settings) {
    catalog = Venue.apacheCatalog(settings);
  }

  @Override
  public void commit(String name, long id) {
    Table table =
        tables.computeIfAbsent(
            name, key -> catalog.loadTable(TableIdentifier.of(Venue.NAMESPACE, name)));
    DataFile file =
        DataFiles.builder(table.spec())
            .withPath(CommitRate.fileOf(id))
            .withRecordCount(CommitRate.FILE_ROWS)
            .withFileSizeInBytes(CommitRate.FILE_BYTES)
            .build();
    table.newAppend().appendFile(file).commit();
  }

  @Override
  public Ending meaning(RuntimeException failure) {
    return failure instanceof CommitStateUnknownException ? Ending.UNKNOWN : Ending.FAILED;
  }
}

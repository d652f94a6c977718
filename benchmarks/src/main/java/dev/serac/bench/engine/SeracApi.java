package dev.serac.bench.engine;

import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.filter.Term;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.scan.Scan;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Serac's Java API. Only its own JVM loads this class. */
final class SeracApi implements TableApi {
  private Table table;

  SeracApi(Path warehouse, String name) {
    table =
        new FileCatalog("bench", warehouse.toString(), new LocalStorage(), Settings.EMPTY)
            .load(TableName.of("db", name));
  }

  static void clearCache() {
    Manifests.clearCache();
  }

  @Override
  public long plan(String column, long value) {
    TableMetadata metadata = table.metadata();
    return Scan.of(metadata, table.storage(), metadata.currentSnapshot().orElseThrow())
        .filter(Term.of(metadata.schema(), column).equal(value))
        .plan()
        .files()
        .size();
  }

  @Override
  public void append() {
    ContentFile file =
        ContentFile.data(
            table.metadata().location() + "/data/" + UUID.randomUUID() + ".parquet",
            FileFormat.PARQUET,
            Partition.of(0),
            FileMetrics.of(FILE_ROWS, FILE_BYTES),
            null);
    table = Committer.commit(table, Operation.append(List.of(file)).build()).table();
  }
}

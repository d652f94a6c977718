package dev.serac.bench.memory;

import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.commit.Read;
import dev.serac.data.write.DataWriter;
import dev.serac.data.write.WriteBudget;
import dev.serac.data.write.WriteSpec;
import dev.serac.filter.Truth;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.ManifestList;
import dev.serac.manifest.ManifestWriter;
import dev.serac.metadata.Change;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.schema.Values;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import dev.serac.vector.Batch;
import dev.serac.vector.LongColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One table of a trial, and ways to fill it that SQL lacks. */
record Lake(SparkSession spark, Path warehouse, String name) {
  /** About one manifest of the default size. */
  static final int DISTINCT_FILES = 20_000;

  static final long ROWS_PER_FILE = 1000;
  private static final int COLUMNS = 20;

  /** Runs a statement, in which {@code %s} stands for the table. */
  Dataset<Row> sql(String text) {
    return spark.sql(text.replace("%s", "lake.db." + name));
  }

  private Table load() {
    return new FileCatalog("lake", warehouse.toString(), new LocalStorage(), Settings.EMPTY)
        .load(TableName.of("db", name));
  }

  /**
   * Lists files that do not exist. The manifests are links to the same few, which saves minutes of
   * writing and no reading or decoding.
   */
  void createFiles(int count) throws IOException {
    String columns =
        IntStream.range(0, COLUMNS)
            .mapToObj(i -> "c" + i + " BIGINT")
            .collect(Collectors.joining(","));
    sql("CREATE TABLE %s (" + columns + ") USING serac");
    Table table = load();
    TableMetadata metadata = table.metadata();
    ManifestWriter writer =
        new ManifestWriter(table.storage(), metadata, 1, () -> newPath(metadata));
    Random random = new Random(1);
    for (int i = 0; i < DISTINCT_FILES; i++) {
      writer.add(ManifestEntry.added(1, file(metadata, i, random)));
    }
    List<ManifestFile> originals = writer.finish();
    List<ManifestFile> links = new ArrayList<>();
    for (int copy = 0; copy < count / DISTINCT_FILES; copy++) {
      for (ManifestFile original : originals) {
        Path link = Files.createLink(Path.of(newPath(metadata)), Path.of(original.path()));
        links.add(original.at(link.toString(), original.length()));
      }
    }
    String list = newPath(metadata);
    ManifestList.assign(table.storage(), metadata, 1, links).write(table.storage(), list, 1, null);
    Snapshot snapshot = Snapshot.next(metadata, 1, null, 0, Snapshot.APPEND, Map.of(), list, 0);
    Committer.alter(
        table,
        latest ->
            List.of(new Change.AddSnapshot(snapshot), new Change.SetRef(Ref.MAIN, Ref.branch(1))));
  }

  private static String newPath(TableMetadata metadata) {
    return metadata.metadataPath(UUID.randomUUID() + ".avro");
  }

  /** The first column's ranges follow one another, and the others' are random. */
  private static ContentFile file(TableMetadata metadata, int number, Random random) {
    Map<Integer, ColumnMetrics> columns = new HashMap<>();
    for (int id = 1; id <= COLUMNS; id++) {
      long lower = id == 1 ? number * ROWS_PER_FILE : random.nextInt(1_000_000);
      long upper = lower + ROWS_PER_FILE - 1;
      columns.put(
          id,
          new ColumnMetrics(
              random.nextLong(8000),
              ROWS_PER_FILE,
              0L,
              null,
              Values.toBinary(lower),
              Values.toBinary(upper)));
    }
    return ContentFile.data(
        metadata.location() + "/data/" + UUID.randomUUID() + ".parquet",
        FileFormat.PARQUET,
        Partition.of(0),
        new FileMetrics(ROWS_PER_FILE, 128 << 10, columns, List.of(4L)),
        null);
  }

  /** Commits equality deletes of some even ids, from zero, to a table with only that column. */
  void deleteEvenIds(int count) {
    Table table = load();
    WriteSpec spec = WriteSpec.of(table.metadata(), table.storage());
    try (DataWriter writer = DataWriter.clustered(spec, WriteBudget.of(spec))) {
      LongColumn ids = new LongColumn();
      for (long i = 1; i <= count; i++) {
        ids.append(2 * (i - 1));
        if (ids.size() == ROWS_PER_FILE || i == count) {
          writer.write(new Batch(ids.size(), List.of(ids)));
          ids.clear();
        }
      }
      List<ContentFile> deletes = writer.finish().stream().map(Lake::asDeletes).toList();
      Snapshot head = table.metadata().currentSnapshot().orElseThrow();
      Read read = Read.of(head, Truth.FALSE, Read.Isolation.SNAPSHOT);
      Committer.commit(table, Operation.changeRows(read).add(deletes).build());
    }
  }

  private static ContentFile asDeletes(ContentFile file) {
    return ContentFile.equalityDeletes(
        file.path(), file.format(), file.partition(), file.metrics(), List.of(1));
  }
}

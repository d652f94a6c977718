package dev.serac.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.filter.Term;
import dev.serac.metadata.MetadataReader;
import dev.serac.scan.Scan;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import java.io.File;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Files;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Conversions;

/** A table that Apache Iceberg writes, with real manifests and files that exist only in them. */
public final class ApacheTable implements TableOperations {
  public static final Storage STORAGE = new LocalStorage();

  private final Path folder;
  private final Table table = new BaseTable(this, "test");
  private TableMetadata current;
  private int files;

  public ApacheTable(Path folder, int formatVersion, PartitionSpec spec) {
    this.folder = folder;
    Map<String, String> properties =
        Map.of("format-version", "" + formatVersion, "commit.manifest.min-count-to-merge", "4");
    commit(
        null, TableMetadata.newTableMetadata(spec.schema(), spec, folder.toString(), properties));
  }

  public static ApacheTable unpartitioned(Path folder, int formatVersion, Schema schema) {
    return new ApacheTable(folder, formatVersion, PartitionSpec.builderFor(schema).build());
  }

  public Table table() {
    return table;
  }

  public dev.serac.metadata.TableMetadata metadata() {
    return MetadataReader.read("test.json", TableMetadataParser.toJson(current).getBytes(UTF_8));
  }

  public Manifests manifests() {
    return Manifests.of(metadata(), STORAGE);
  }

  public Scan scan() {
    return Scan.of(metadata(), STORAGE, metadata().currentSnapshot().orElse(null));
  }

  public Term column(String... names) {
    return Term.of(metadata().schema(), names);
  }

  public String newPath() {
    return folder + "/data/" + files++ + ".parquet";
  }

  /** Ten rows, of which one column's values lie between two bounds. */
  public Metrics metrics(String column, long nulls, Long nans, Object lower, Object upper) {
    var field = table.schema().findField(column);
    Map<Integer, ByteBuffer> lowers = new HashMap<>();
    Map<Integer, ByteBuffer> uppers = new HashMap<>();
    if (lower != null) {
      lowers.put(field.fieldId(), Conversions.toByteBuffer(field.type(), lower));
      uppers.put(field.fieldId(), Conversions.toByteBuffer(field.type(), upper));
    }
    int id = field.fieldId();
    return new Metrics(
        10L,
        Map.of(id, 80L),
        Map.of(id, 10L),
        Map.of(id, nulls),
        nans == null ? null : Map.of(id, nans),
        lowers,
        uppers);
  }

  public DataFile dataFile(Metrics metrics, Object... partition) {
    DataFiles.Builder file =
        DataFiles.builder(table.spec())
            .withPath(newPath())
            .withFileSizeInBytes(100)
            .withMetrics(metrics);
    return (partition.length == 0 ? file : file.withPartition(tuple(partition))).build();
  }

  /** Commits a file, and returns its path. */
  public String append(Metrics metrics, Object... partition) {
    DataFile file = dataFile(metrics, partition);
    table.newFastAppend().appendFile(file).commit();
    return file.location();
  }

  public FileMetadata.Builder deleteFile(
      PartitionSpec spec, org.apache.iceberg.StructLike partition) {
    return FileMetadata.deleteFileBuilder(spec)
        .withPath(newPath())
        .withFormat(FileFormat.PARQUET)
        .withPartition(partition)
        .withFileSizeInBytes(50)
        .withRecordCount(1);
  }

  private PartitionData tuple(Object... values) {
    PartitionData tuple = new PartitionData(table.spec().partitionType());
    for (int i = 0; i < values.length; i++) {
      tuple.set(i, values[i]);
    }
    return tuple;
  }

  /** Forgets the manifests that Apache Iceberg has read. */
  public void reload() {
    commit(current, current);
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    current = TableMetadataParser.fromJson("test.json", TableMetadataParser.toJson(next));
  }

  @Override
  public FileIO io() {
    return new LocalIo();
  }

  @Override
  public String metadataFileLocation(String name) {
    return folder + "/metadata/" + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(folder.toString(), Map.of());
  }

  private static final class LocalIo implements FileIO {
    @Override
    public InputFile newInputFile(String path) {
      return Files.localInput(path);
    }

    @Override
    public OutputFile newOutputFile(String path) {
      return Files.localOutput(path);
    }

    @Override
    public void deleteFile(String path) {
      new File(path).delete();
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }
  }
}

package dev.serac.data.read;

import dev.serac.catalog.file.FileCatalog;
import dev.serac.filter.Truth;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.metadata.TableMetadata;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import dev.serac.schema.Field;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Files;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileWriter;

/** A table that Apache Iceberg's Java API writes, and that both it and Serac read. */
public record SharedTable(Table apache) {
  static final Storage STORAGE = new LocalStorage();
  private static final HadoopTables TABLES = new HadoopTables(new Configuration());

  public static SharedTable create(Path folder, Schema schema, int formatVersion) {
    Map<String, String> properties = Map.of("format-version", Integer.toString(formatVersion));
    return new SharedTable(
        TABLES.create(schema, PartitionSpec.unpartitioned(), properties, folder.toString()));
  }

  public TableMetadata metadata() {
    return load().metadata();
  }

  /** The table as Serac loads it, for commits. */
  public dev.serac.catalog.Table load() {
    return new FileCatalog("files", apache.location(), STORAGE, Settings.EMPTY)
        .load(FileCatalog.atPath(apache.location()));
  }

  public StructType type() {
    return metadata().schema().struct();
  }

  public Field column(String name) {
    return metadata().schema().require(List.of(name)).field();
  }

  public static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  /** Writes rows to one file for each of their partitions, without committing. */
  public List<DataFile> writeData(FileFormat format, List<List<Object>> rows) {
    Map<PartitionKey, List<Record>> byPartition = new HashMap<>();
    InternalRecordWrapper wrapper = new InternalRecordWrapper(apache.schema().asStruct());
    for (Record record : records(apache.schema(), rows)) {
      PartitionKey key = new PartitionKey(apache.spec(), apache.schema());
      key.partition(wrapper.wrap(record));
      byPartition.computeIfAbsent(key, absent -> new ArrayList<>()).add(record);
    }
    List<DataFile> files = new ArrayList<>();
    byPartition.forEach(
        (key, records) ->
            files.addAll(
                writeAll(
                        writers(format).build().newDataWriter(newFile(format), apache.spec(), key),
                        records)
                    .dataFiles()));
    return files;
  }

  public DataFile append(FileFormat format, List<List<Object>> rows) {
    DataFile file = writeData(format, rows).get(0);
    apache.newAppend().appendFile(file).commit();
    return file;
  }

  /** Writes equality deletes for the partition of a data file, or under spec 0 if that is null. */
  public DeleteFile writeKeys(
      FileFormat format, Schema columns, List<List<Object>> keys, DataFile scope, int... fieldIds) {
    GenericFileWriterFactory factory =
        writers(format).equalityDeleteRowSchema(columns).equalityFieldIds(fieldIds).build();
    PartitionSpec spec = apache.specs().get(scope == null ? 0 : scope.specId());
    StructLike partition = scope == null ? null : scope.partition();
    return writeAll(
            factory.newEqualityDeleteWriter(newFile(format), spec, partition),
            records(columns, keys))
        .deleteFiles()
        .get(0);
  }

  /** Writes one position delete file for some data files of one partition. */
  public DeleteFile writePositions(FileFormat format, Map<DataFile, List<Long>> positions) {
    List<PositionDelete<Record>> deletes = new ArrayList<>();
    positions.keySet().stream()
        .sorted(Comparator.comparing(DataFile::location))
        .forEach(
            file ->
                positions.get(file).stream()
                    .sorted()
                    .forEach(
                        position ->
                            deletes.add(
                                PositionDelete.<Record>create().set(file.location(), position))));
    DataFile any = positions.keySet().iterator().next();
    PartitionSpec spec = apache.specs().get(any.specId());
    return writeAll(
            writers(format).build().newPositionDeleteWriter(newFile(format), spec, any.partition()),
            deletes)
        .deleteFiles()
        .get(0);
  }

  /** Writes one Puffin file with a deletion vector for each data file. */
  public List<DeleteFile> writeVectors(Map<DataFile, List<Long>> positions) {
    BaseDVFileWriter writer =
        new BaseDVFileWriter(() -> newFile(FileFormat.PUFFIN).encryptingOutputFile(), path -> null);
    try (writer) {
      positions.forEach(
          (file, dead) -> {
            PartitionSpec spec = apache.specs().get(file.specId());
            dead.forEach(
                position -> writer.delete(file.location(), position, spec, file.partition()));
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.result().deleteFiles();
  }

  public void commit(DeleteFile deletes) {
    apache.newRowDelta().addDeletes(deletes).commit();
  }

  public List<List<Object>> readByApache() {
    apache.refresh();
    StructType type = type();
    List<List<Object>> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(apache).build()) {
      records.forEach(record -> rows.add(ApacheValues.fromApache(type, record)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  public List<ScanFile> files() {
    TableMetadata metadata = metadata();
    return Scan.of(metadata, STORAGE, metadata.currentSnapshot().orElse(null)).plan().files();
  }

  public TableRead reading(StructType projection) {
    return TableRead.of(metadata(), STORAGE, projection, Truth.TRUE);
  }

  public List<List<Object>> read(Field... columns) {
    return read(StructType.of(columns));
  }

  public List<List<Object>> read(StructType projection) {
    TableRead read = reading(projection).withBatchSize(7);
    return files().stream()
        .flatMap(
            file -> drain(read.open(Split.whole(file), new ReadCounters()), projection).stream())
        .toList();
  }

  public static List<List<Object>> drain(BatchReader reader, StructType type) {
    List<List<Object>> rows = new ArrayList<>();
    reader.drain(batch -> rows.addAll(batch.toRows(type)));
    return rows;
  }

  private GenericFileWriterFactory.Builder writers(FileFormat format) {
    return new GenericFileWriterFactory.Builder(apache)
        .dataFileFormat(format)
        .deleteFileFormat(format);
  }

  private EncryptedOutputFile newFile(FileFormat format) {
    String path = apache.location() + "/data/" + format.addExtension(UUID.randomUUID().toString());
    return EncryptedFiles.plainAsEncryptedOutput(Files.localOutput(path));
  }

  private static List<Record> records(Schema schema, List<List<Object>> rows) {
    return rows.stream()
        .map(row -> (Record) ApacheValues.toApache(schema.asStruct(), row))
        .toList();
  }

  private static <T, R> R writeAll(FileWriter<T, R> writer, List<T> rows) {
    try (writer) {
      writer.write(rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.result();
  }
}

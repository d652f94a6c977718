package dev.serac.parquet.read;

import dev.serac.filter.Filter;
import dev.serac.format.BatchReader;
import dev.serac.format.BatchWriter;
import dev.serac.format.MetricsModes;
import dev.serac.format.ReadRequest;
import dev.serac.parquet.ParquetReader;
import dev.serac.parquet.write.ParquetWriter;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.InputFile;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.shaded.org.apache.parquet.example.data.Group;
import org.apache.iceberg.shaded.org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.iceberg.shaded.org.apache.parquet.io.LocalOutputFile;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageTypeParser;

/** A Parquet file on the local disk, and the reads that were made of it. */
public record TestFile(String path, List<InputFile.Range> reads) {
  private static final Storage STORAGE = new LocalStorage();

  public TestFile(Path path) {
    this(path.toString(), new ArrayList<>());
  }

  /** Writes through Serac. */
  TestFile write(StructType type, List<? extends List<?>> rows, Map<String, String> properties) {
    STORAGE.delete(List.of(path));
    try (BatchWriter writer =
        ParquetWriter.create(
            STORAGE.create(path), type, new Settings(properties), MetricsModes.FULL)) {
      writer.write(Batch.of(type, rows));
      writer.finish();
    }
    return this;
  }

  /** Writes through parquet-java, with fields in its schema language. */
  public TestFile write(
      String fields,
      UnaryOperator<ExampleParquetWriter.Builder> options,
      int rows,
      BiConsumer<Group, Integer> fill)
      throws IOException {
    STORAGE.delete(List.of(path));
    MessageType type = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    try (var writer =
        options
            .apply(ExampleParquetWriter.builder(new LocalOutputFile(Path.of(path))).withType(type))
            .build()) {
      for (int row = 0; row < rows; row++) {
        Group group = new SimpleGroup(type);
        fill.accept(group, row);
        writer.write(group);
      }
    }
    return this;
  }

  TestFile write(String fields, int rows, BiConsumer<Group, Integer> fill) throws IOException {
    return write(fields, options -> options, rows, fill);
  }

  FileSummary summary() {
    try (InputFile file = open()) {
      return new FileSummary(file);
    }
  }

  List<List<Object>> read(StructType type) {
    return read(ReadRequest.of(type));
  }

  public List<List<Object>> read(StructType type, Filter filter) {
    return read(ReadRequest.of(type, filter));
  }

  List<List<Object>> read(ReadRequest request) {
    reads.clear();
    List<List<Object>> rows = new ArrayList<>();
    try (BatchReader reader = ParquetReader.open(open(), request)) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        rows.addAll(batch.toRows(request.projection()));
      }
    }
    return rows;
  }

  long bytesRead() {
    return reads.stream().mapToLong(InputFile.Range::length).sum();
  }

  InputFile open() {
    InputFile file = STORAGE.open(path, Storage.UNKNOWN_LENGTH);
    return new InputFile() {
      @Override
      public String path() {
        return path;
      }

      @Override
      public long length() {
        return file.length();
      }

      @Override
      public void read(long position, byte[] target, int offset, int length) {
        reads.add(new Range(position, length));
        file.read(position, target, offset, length);
      }

      @Override
      public void close() {
        file.close();
      }
    };
  }
}

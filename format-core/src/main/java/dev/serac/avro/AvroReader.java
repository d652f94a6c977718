package dev.serac.avro;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.serac.error.SeracException;
import dev.serac.format.BatchReader;
import dev.serac.format.FileMetrics;
import dev.serac.format.ReadRequest;
import dev.serac.schema.NameMapping;
import dev.serac.schema.ReservedFields;
import dev.serac.storage.InputFile;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.StructColumn;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.jspecify.annotations.Nullable;

/** Reads an Avro container file in batches. Avro has no statistics, so the filter goes unused. */
public final class AvroReader implements BatchReader {

  /** A table's manifests share a few schemas, and parsing one outweighs reading a small file. */
  private static final LoadingCache<String, Schema> SCHEMAS =
      Caffeine.newBuilder()
          .maximumWeight(1 << 20)
          .<String, Schema>weigher((text, schema) -> text.length())
          .build(AvroSchemas::parse);

  private final InputFile file;
  private final ReadRequest request;
  private final AvroContainer container;
  private final StructColumn rows;
  private final DecodingPlan plan;
  private AvroContainer.@Nullable Block block;
  private long leftInBlock;
  private long position;

  private AvroReader(
      InputFile file, Function<Schema, ReadRequest> requestFor, @Nullable Set<Integer> mapKeys)
      throws IOException {
    this.file = file;
    container = new AvroContainer(file);
    Schema stored = schemaOf(container);
    request = requestFor.apply(stored);
    rows = (StructColumn) Column.empty(request.projection());
    plan = new DecodingPlan(stored, request, rows, mapKeys);
    if (request.projection().indexOf(ReservedFields.POSITION.id()) >= 0) {
      position = container.skipTo(request.range().offset());
    } else {
      container.seek(request.range().offset());
    }
  }

  /**
   * Opens a file, which the reader then owns. Fields are matched by id; those without one go by the
   * request's name mapping or, if that is empty, by the projection's names.
   */
  public static AvroReader open(InputFile file, ReadRequest request) {
    return open(file, stored -> request, null);
  }

  /**
   * Opens a manifest or the like.
   *
   * @param requestFor says what to read, given the writer's schema
   * @param mapKeys the only keys to read of int-keyed maps, or null for all
   */
  public static AvroReader open(
      InputFile file, Function<Schema, ReadRequest> requestFor, @Nullable Set<Integer> mapKeys) {
    try {
      return new AvroReader(file, requestFor, mapKeys);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw SeracException.inFile(file.path(), e);
    }
  }

  private static Schema schemaOf(AvroContainer container) {
    return SCHEMAS.get(container.header().getOrDefault(DataFileConstants.SCHEMA, ""));
  }

  /** The names of a file's columns, with any ids that the file gives them. */
  public static NameMapping columns(InputFile file) {
    try {
      return AvroSchemas.names(schemaOf(new AvroContainer(file)));
    } catch (IOException | RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
  }

  /** Counts the records of an existing file. */
  public static FileMetrics metrics(InputFile file) {
    try {
      return FileMetrics.of(new AvroContainer(file).skipTo(file.length()), file.length());
    } catch (IOException | RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
  }

  /** The container's metadata. */
  public Map<String, String> header() {
    return container.header();
  }

  @Override
  public @Nullable Batch next() {
    rows.clear();
    try {
      fill();
    } catch (IOException | RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
    if (rows.size() == 0) {
      return null;
    }
    plan.absent().fill(position);
    position += rows.size();
    return new Batch(rows.size(), rows.children());
  }

  private void fill() throws IOException {
    ValueDecoder record = plan.record();
    long room = ReadRequest.BATCH_BYTES;
    while (rows.size() < request.batchSize() && room > 0) {
      if (block == null) {
        if (!container.hasBlockBefore(request.range().end())) {
          return;
        }
        block = container.nextBlock();
        leftInBlock = block.count();
      }
      BlockInput in = block.records();
      long full = in.weight() + room;
      for (;
          leftInBlock > 0 && rows.size() < request.batchSize() && in.weight() < full;
          leftInBlock--) {
        record.decode(in);
      }
      room = full - in.weight();
      if (leftInBlock == 0) {
        if (!in.isEnd()) {
          throw SeracException.corrupt("a block holds more than its %d records", block.count());
        }
        block = null;
      }
    }
  }

  @Override
  public void close() {
    file.close();
  }
}

package dev.serac.spark.rowlevel;

import dev.serac.filter.Filter;
import dev.serac.schema.Schema;
import dev.serac.spark.job.JavaSerialized;
import dev.serac.spark.job.SparkJob;
import dev.serac.storage.Handoff;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers.Step;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;

/**
 * The source of a MERGE, computed exactly once and then kept where the loss of an executor cannot
 * touch it. The same pass gathers its join keys, which prune the target.
 */
public final class MergeSource implements AutoCloseable {
  /** Beyond this many ranges for a column, neighbouring keys are joined. */
  private static final int MAX_KEY_RANGES = 200_000;

  private final Storage storage;
  private final JavaSparkContext context;
  private final int width;
  private final int keyCount;
  private final List<Part> parts;

  /** What one task read: its rows, and a filter for each key. */
  private record Part(List<Handoff> chunks, long rows, long bytes, List<Filter> keys)
      implements Serializable {}

  /** A task's instructions. */
  private record Gatherer(
      Scratch scratch, StructType rowType, Schema target, List<MergeKey> keys, int tasks)
      implements Serializable {
    Part gather(Iterator<InternalRow> rows) {
      Handoff.Packer packer = scratch.packer(tasks);
      try {
        return gather(rows, new RowChunks(packer));
      } catch (Throwable failure) {
        packer.abort();
        throw failure;
      }
    }

    private Part gather(Iterator<InternalRow> rows, RowChunks chunks) {
      UnsafeProjection unsafe = UnsafeProjection.create(rowType);

      int maxRanges = Math.max(100, 2 * MAX_KEY_RANGES / tasks);
      List<KeyCollector> collectors =
          keys.stream().map(key -> new KeyCollector(target, key, maxRanges)).toList();
      long count = 0;
      for (; rows.hasNext(); count++) {
        InternalRow row = rows.next();
        chunks.add(unsafe.apply(row));
        for (KeyCollector collector : collectors) {
          collector.add(row);
        }
      }
      return new Part(
          chunks.finish(),
          count,
          chunks.bytes(),
          collectors.stream().map(KeyCollector::finish).toList());
    }
  }

  /** Runs the source's job. */
  public MergeSource(
      MergeTarget target, JavaRDD<InternalRow> rows, StructType rowType, List<MergeKey> keys) {
    Gatherer gatherer =
        new Gatherer(
            Scratch.of(target.source().table()),
            rowType,
            target.source().schema(),
            keys,
            Math.max(1, rows.getNumPartitions()));
    this.storage = gatherer.scratch.storage();
    this.context = JavaSparkContext.fromSparkContext(rows.context());
    this.width = rowType.size();
    this.keyCount = keys.size();
    this.parts =
        SparkJob.run(
            rows.mapPartitions(SparkJob::asOneItem),
            Step.<Iterator<InternalRow>, Part>writing(
                storage, gatherer::gather, part -> Handoff.paths(part.chunks)));
  }

  /** Matches every target row that can join a source row, and without keys all others too. */
  public Filter keyFilter() {
    return Filter.and(
            IntStream.range(0, keyCount)
                .mapToObj(key -> Filter.or(parts.stream().map(part -> part.keys.get(key)).toList()))
                .toList())
        .widenedTo(MAX_KEY_RANGES);
  }

  public long rowCount() {
    return parts.stream().mapToLong(Part::rows).sum();
  }

  public long sizeInBytes() {
    return parts.stream().mapToLong(Part::bytes).sum();
  }

  /** The same rows each time that it is computed. */
  public JavaRDD<InternalRow> rows() {
    List<JavaSerialized<Handoff>> chunks = chunks().stream().map(JavaSerialized::of).toList();
    Storage from = storage;
    int fields = width;
    return context
        .parallelize(chunks, Math.max(1, chunks.size()))
        .flatMap(chunk -> RowChunks.read(chunk.get().read(from), fields));
  }

  private List<Handoff> chunks() {
    return parts.stream().flatMap(part -> part.chunks.stream()).toList();
  }

  @Override
  public void close() {
    storage.delete(Handoff.paths(chunks()));
  }
}

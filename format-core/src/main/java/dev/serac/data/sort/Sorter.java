package dev.serac.data.sort;

import dev.serac.data.copy.Copier;
import dev.serac.data.write.DataWriter;
import dev.serac.data.write.WriteBudget;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ContentFile;
import dev.serac.scan.Split;
import dev.serac.schema.Schema;
import dev.serac.storage.Workers;
import dev.serac.storage.Workers.Piece;
import dev.serac.storage.Workers.Step;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnCodec;
import dev.serac.vector.StructColumn;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/**
 * Copies groups of files in sorted order. A sample of each group's keys cuts it into buckets small
 * enough to sort in memory, and each task writes a run of adjacent buckets.
 */
public record Sorter(Copier copier) implements Serializable {
  /** Small buckets sort within the processor's cache, but very many make for tiny pieces. */
  private static final long MIN_BUCKET_BYTES = 2 << 20;

  private static final long MAX_BUCKET_BYTES = 32 << 20;
  private static final int WANTED_BUCKETS = 128;

  private static final int MIN_SAMPLES = 2_000;
  private static final int MAX_SAMPLES = 2_000_000;
  private static final int BYTES_PER_SAMPLE = 100_000;

  /** Rows to sort together, into {@code fileCount} files. */
  public record Group(List<Split> splits, Clustering clustering, int fileCount) {}

  /** Every {@code stride}-th key of a split. */
  private record Survey(int group, Split split, Schema keys, long stride) implements Serializable {}

  private record Sample(int group, byte[] keys, long rowsDropped, long memoryBytes)
      implements Serializable {}

  private record Written(int task, List<ContentFile> files) implements Serializable {}

  /** The result of each group, in order. */
  public List<Copier.Result> sort(List<Group> groups, Workers workers) {
    List<Survey> surveys = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      surveys.addAll(surveys(i, groups.get(i)));
    }
    Map<Integer, List<Sample>> samples =
        workers.map(surveys, this::sample).stream().collect(Collectors.groupingBy(Sample::group));
    List<Buckets> buckets = new ArrayList<>();
    List<Integer> groupOfTask = new ArrayList<>();
    for (Group group : groups) {
      int index = buckets.size();
      buckets.add(buckets(group, Objects.requireNonNull(samples.get(index)), groupOfTask.size()));
      groupOfTask.addAll(Collections.nCopies(group.fileCount(), index));
    }
    List<Written> written =
        workers.shuffle(
            surveys,
            survey ->
                new Scatter(copier.read(), survey.split(), buckets.get(survey.group())).pieces(),
            groupOfTask.size(),
            Step.writing(
                copier.write().storage(),
                pieces -> write(pieces, task -> buckets.get(groupOfTask.get(task)).ordering()),
                task -> ContentFile.paths(task.files())));
    List<Copier.Result> results = new ArrayList<>();
    for (int i = 0; i < groups.size(); i++) {
      long dropped =
          Objects.requireNonNull(samples.get(i)).stream().mapToLong(Sample::rowsDropped).sum();
      results.add(new Copier.Result(new ArrayList<>(), dropped));
    }
    written.forEach(task -> results.get(groupOfTask.get(task.task())).files().addAll(task.files()));
    return results;
  }

  private Schema keyColumns(Group group) {
    return Schema.of(copier.write().schema().select(group.clustering().fieldIds()));
  }

  private List<Survey> surveys(int index, Group group) {
    long bytes = group.splits().stream().mapToLong(Split::length).sum();
    long rows =
        group.splits().stream()
            .filter(split -> split.start() == 0)
            .mapToLong(split -> split.file().recordCount())
            .sum();
    long wanted = Math.min(MAX_SAMPLES, Math.max(MIN_SAMPLES, bytes / BYTES_PER_SAMPLE));
    Schema keys = keyColumns(group);
    return group.splits().stream()
        .map(split -> new Survey(index, split, keys, Math.max(1, rows / wanted)))
        .toList();
  }

  private Sample sample(Survey survey) {
    StructColumn kept = (StructColumn) Column.empty(survey.keys().struct());
    ReadCounters counters = new ReadCounters();
    Random random = new Random(survey.split().file().path().hashCode());
    long next = random.nextLong(survey.stride());
    long rows = 0;
    try (BatchReader reader =
        copier.read().withProjection(survey.keys().struct()).open(survey.split(), counters)) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        // Uneven steps keep the sample from falling in with a period of the data.
        for (; next < rows + batch.size(); next += 1 + random.nextLong(2 * survey.stride() - 1)) {
          kept.append(batch.asStruct(), new int[] {(int) (next - rows)}, 0, 1);
        }
        rows += batch.size();
      }
    }
    return new Sample(
        survey.group(),
        ColumnCodec.toBytes(kept),
        counters.get(ReadCounters.Counter.ROWS_DELETED),
        rows * bytesPerRow(survey.split()));
  }

  /** Judged by the first batch, since a file's length says little of what it unpacks to. */
  private long bytesPerRow(Split split) {
    try (BatchReader reader = copier.read().open(split, new ReadCounters())) {
      Batch batch = reader.next();
      if (batch == null) {
        return 0;
      }
      Column plain = Column.empty(copier.read().projection());
      plain.appendAll(batch.asStruct());
      return 1 + plain.retainedBytes() / batch.size();
    }
  }

  private Buckets buckets(Group group, List<Sample> samples, int firstTask) {
    Schema keys = keyColumns(group);
    StructColumn sampled = (StructColumn) Column.empty(keys.struct());
    samples.forEach(each -> ColumnCodec.append(each.keys(), sampled));
    Batch sample = sampled.asBatch();
    Ordering ordering = Ordering.of(group.clustering(), sample, keys);
    long bytes = samples.stream().mapToLong(Sample::memoryBytes).sum();
    long bucketBytes =
        Math.min(MAX_BUCKET_BYTES, Math.max(MIN_BUCKET_BYTES, bytes / WANTED_BUCKETS));
    int perTask = Math.toIntExact(1 + bytes / group.fileCount() / bucketBytes);
    RowKeys cuts = ordering.keysOf(sample, keys).quantiles(perTask * group.fileCount());
    return new Buckets(ordering, cuts, firstTask, perTask);
  }

  private Written write(Iterator<Piece> pieces, IntFunction<Ordering> orderings) {
    Piece piece = pieces.next();
    int task = piece.task();
    Schema schema = copier.write().schema();
    StructColumn bucket = (StructColumn) Column.empty(schema.struct());
    StructColumn slice = (StructColumn) Column.empty(schema.struct());
    try (DataWriter writer = DataWriter.clustered(copier.write(), WriteBudget.of(copier.write()))) {
      while (piece != null) {
        bucket.clear();
        for (int rank = piece.rank(); piece != null && piece.rank() == rank; ) {
          ColumnCodec.append(piece.content(), bucket);
          piece = pieces.hasNext() ? pieces.next() : null;
        }
        int[] order = orderings.apply(task).keysOf(bucket.asBatch(), schema).sortedRows();
        for (int from = 0; from < order.length; from += slice.size()) {
          slice.clear();
          slice.append(
              bucket, order, from, Math.min(order.length, from + ReadRequest.DEFAULT_BATCH_SIZE));
          writer.write(slice.asBatch());
        }
      }
      return new Written(task, writer.finish());
    }
  }
}

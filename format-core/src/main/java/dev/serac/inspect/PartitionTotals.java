package dev.serac.inspect;

import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ContentFile.Content;
import dev.serac.manifest.Manifest;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.storage.Workers;
import java.io.Serializable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The sums over one partition's live files. */
public final class PartitionTotals implements Serializable {
  private static final long EXPIRED = Long.MIN_VALUE;

  private final long[] records = new long[Content.values().length];
  private final int[] files = new int[records.length];
  private int vectors;
  private long dataBytes;
  private int specId;
  private long updatedMillis = EXPIRED;
  private long updatedBy;

  private PartitionTotals(int specId) {
    this.specId = specId;
  }

  /** Sums some manifests, each on the workers that are chosen for their total length. */
  public static Map<Partition, PartitionTotals> of(
      TableMetadata table,
      Manifests manifests,
      List<ManifestFile> listed,
      LongFunction<Workers> workers) {
    Map<Long, Long> commitTimes = new HashMap<>();
    table.snapshots().forEach(each -> commitTimes.put(each.id(), each.timestampMillis()));
    List<ManifestFile> live = listed.stream().filter(ManifestFile::mayHaveLiveFiles).toList();
    Map<Partition, PartitionTotals> merged = new LinkedHashMap<>();
    Manifests.map(live, workers, file -> sum(manifests.read(file), commitTimes))
        .forEach(
            part ->
                part.forEach(
                    (tuple, totals) -> merged.merge(tuple, totals, PartitionTotals::plus)));
    return merged;
  }

  private static Map<Partition, PartitionTotals> sum(
      Manifest manifest, Map<Long, Long> commitTimes) {
    Map<Partition, PartitionTotals> sums = new LinkedHashMap<>();
    for (int row : manifest.live().stream().toArray()) {
      ManifestEntry entry = manifest.entry(row);
      sums.computeIfAbsent(entry.file().partition(), tuple -> new PartitionTotals(tuple.specId()))
          .add(entry, commitTimes.getOrDefault(entry.snapshotId(), EXPIRED));
    }
    return sums;
  }

  private void add(ManifestEntry entry, long commitMillis) {
    ContentFile file = entry.file();
    records[file.content().code()] += file.recordCount();
    files[file.content().code()]++;
    vectors += file.isDeletionVector() ? 1 : 0;
    dataBytes += file.isData() ? file.sizeInBytes() : 0;
    update(commitMillis, entry.snapshotId(), specId);
  }

  PartitionTotals plus(PartitionTotals other) {
    for (int i = 0; i < files.length; i++) {
      records[i] += other.records[i];
      files[i] += other.files[i];
    }
    vectors += other.vectors;
    dataBytes += other.dataBytes;
    update(other.updatedMillis, other.updatedBy, other.specId);
    return this;
  }

  private void update(long millis, long snapshotId, int newSpecId) {
    if (millis > updatedMillis) {
      updatedMillis = millis;
      updatedBy = snapshotId;
      specId = newSpecId;
    }
  }

  public long records(Content content) {
    return records[content.code()];
  }

  /** The number of files, in which each deletion vector counts as one. */
  public int files(Content content) {
    return files[content.code()];
  }

  public int vectors() {
    return vectors;
  }

  public long dataBytes() {
    return dataBytes;
  }

  public int specId() {
    return specId;
  }

  /** When the newest file was committed, unless all their snapshots have expired. */
  public @Nullable Long updatedMillis() {
    return updatedMillis == EXPIRED ? null : updatedMillis;
  }

  public @Nullable Long updatedBy() {
    return updatedMillis == EXPIRED ? null : updatedBy;
  }
}

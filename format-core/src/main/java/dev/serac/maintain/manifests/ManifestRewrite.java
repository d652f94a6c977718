package dev.serac.maintain.manifests;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.error.SeracException;
import dev.serac.manifest.Manifest;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.ManifestWriter;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.scan.Shares;
import dev.serac.storage.Environment;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import dev.serac.storage.Workers.Step;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/**
 * Rewrites the current manifests of one spec so that each is about full and covers a narrow range
 * of partitions. Entries are not shuffled: each task reads the manifests that hold its partitions.
 *
 * @param workers chooses where the work on manifests of a total length runs
 */
public record ManifestRewrite(Table table, int specId, LongFunction<Workers> workers) {
  /** A task builds its manifests in memory, and a larger one rereads fewer inputs. */
  private static final int MAX_OUTPUTS_PER_TASK = 8;

  private static final int ENOUGH_TASKS = 16;

  /**
   * The table afterwards, how many manifests were replaced and added, and the replaced ones' bytes.
   */
  public record Result(Table table, int rewritten, int added, long rewrittenBytes) {}

  /** The live entries of one partition in one manifest. */
  private record Slice(ManifestFile source, Partition partition, double bytes)
      implements Serializable {}

  public Result run(boolean dryRun) {
    TableMetadata metadata = table.metadata();
    Manifests manifests = Manifests.of(metadata, table.storage());
    List<ManifestFile> listed = metadata.currentSnapshot().map(manifests::list).orElse(List.of());
    int spec = metadata.spec(specId).id();
    List<ManifestFile> replaced = new ArrayList<>();
    List<List<Slice>> outputs = new ArrayList<>();
    for (boolean deletes : List.of(false, true)) {
      List<ManifestFile> inputs =
          listed.stream()
              .filter(file -> file.specId() == spec && file.holdsDeletes() == deletes)
              .toList();
      List<List<Slice>> groups = regroup(manifests, inputs);
      if (changesAnything(inputs, groups)) {
        replaced.addAll(inputs);
        outputs.addAll(groups);
      }
    }
    long bytes = ManifestFile.totalLength(replaced);
    if (dryRun || replaced.isEmpty()) {
      return new Result(table, replaced.size(), outputs.size(), bytes);
    }
    List<ManifestFile> added = write(outputs, workers.apply(bytes));
    return new Result(commit(replaced, added), replaced.size(), added.size(), bytes);
  }

  private List<List<Slice>> regroup(Manifests manifests, List<ManifestFile> inputs) {
    List<Slice> slices =
        Manifests.map(inputs, workers, file -> slices(file, manifests.read(file))).stream()
            .flatMap(List::stream)
            .sorted(
                Comparator.comparing(slice -> slice.partition().values(), Partition.TUPLE_ORDER))
            .toList();
    double total = slices.stream().mapToDouble(Slice::bytes).sum();
    double count = Math.max(1, Math.ceil(total / ManifestWriter.targetSize(table.metadata())));
    return Shares.deal(slices, Slice::bytes, total / count);
  }

  private static List<Slice> slices(ManifestFile file, Manifest manifest) {
    Map<Partition, Integer> counts = new LinkedHashMap<>();
    manifest.live().stream().forEach(row -> counts.merge(manifest.partition(row), 1, Integer::sum));
    double bytesPerEntry = (double) file.length() / Math.max(1, manifest.size());
    List<Slice> slices = new ArrayList<>();
    counts.forEach(
        (partition, count) -> slices.add(new Slice(file, partition, count * bytesPerEntry)));
    return slices;
  }

  /** Nothing is gained if each manifest would only be copied, unless one is too large. */
  private boolean changesAnything(List<ManifestFile> inputs, List<List<Slice>> groups) {
    long limit = 2 * ManifestWriter.targetSize(table.metadata());
    return groups.size() != inputs.size()
        || inputs.stream().anyMatch(file -> file.length() > limit && file.knownLiveFiles() > 1)
        || groups.stream()
            .anyMatch(group -> group.stream().map(Slice::source).distinct().count() > 1);
  }

  private List<ManifestFile> write(List<List<Slice>> outputs, Workers where) {
    TableMetadata metadata = table.metadata();
    Storage storage = table.storage();
    int perTask = Math.max(1, Math.min(MAX_OUTPUTS_PER_TASK, outputs.size() / ENOUGH_TASKS));
    Step<List<List<Slice>>, List<ManifestFile>> step =
        Step.writing(storage, task -> write(metadata, storage, task), ManifestRewrite::paths);
    return where.map(Shares.deal(outputs, output -> 1, perTask), step).stream()
        .flatMap(List::stream)
        .toList();
  }

  private static List<ManifestFile> write(
      TableMetadata metadata, Storage storage, List<List<Slice>> outputs) {
    List<ManifestWriter> writers = new ArrayList<>();
    Map<ManifestFile, Map<Partition, ManifestWriter>> routes = new LinkedHashMap<>();
    for (List<Slice> output : outputs) {
      // The commit puts its own snapshot id in place of this one.
      ManifestWriter writer =
          new ManifestWriter(
              storage, metadata, -1, () -> metadata.metadataPath(Environment.newId() + "-m0.avro"));
      writers.add(writer);
      output.forEach(
          slice ->
              routes
                  .computeIfAbsent(slice.source(), file -> new HashMap<>())
                  .put(slice.partition(), writer));
    }
    Manifests manifests = Manifests.of(metadata, storage);
    routes.forEach(
        (file, byPartition) -> {
          Manifest manifest = manifests.readWhole(file);
          for (int row : manifest.live().stream().toArray()) {
            ManifestWriter writer = byPartition.get(manifest.partition(row));
            if (writer != null) {
              writer.add(manifest.entry(row).asExisting());
            }
          }
        });
    return writers.stream().flatMap(writer -> writer.finish().stream()).toList();
  }

  private static List<String> paths(List<ManifestFile> files) {
    return files.stream().map(ManifestFile::path).toList();
  }

  private Table commit(List<ManifestFile> replaced, List<ManifestFile> added) {
    try {
      return Committer.commit(table, Operation.rewriteManifests(replaced, added).build()).table();
    } catch (SeracException e) {
      if (e.kind() != SeracException.Kind.COMMIT_UNKNOWN) {
        table.storage().delete(paths(added));
      }
      throw e;
    }
  }
}

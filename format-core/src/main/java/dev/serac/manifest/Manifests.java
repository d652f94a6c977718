package dev.serac.manifest;

import dev.serac.error.SeracException;
import dev.serac.filter.Bounds;
import dev.serac.filter.Filter;
import dev.serac.filter.Predicate;
import dev.serac.filter.Pruner;
import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.manifest.ManifestCache.BoundsKey;
import dev.serac.manifest.ManifestCache.EntriesKey;
import dev.serac.manifest.ManifestEntry.Status;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one table's manifest lists and manifests. It is thread-safe and travels to executors. */
public final class Manifests implements Serializable {
  private static final int LISTS_AT_ONCE = 128;

  private final Storage storage;
  private final Schema fields;
  private final Map<Integer, PartitionSpec> specs = new HashMap<>();
  private final Map<Integer, StructType> partitionTypes = new HashMap<>();

  private Manifests(TableMetadata metadata, Storage storage) {
    this.storage = storage;
    this.fields = metadata.allFields();
    for (PartitionSpec spec : metadata.specs()) {
      specs.put(spec.id(), spec);
      partitionTypes.put(spec.id(), spec.partitionType(fields));
    }
  }

  public static Manifests of(TableMetadata metadata, Storage storage) {
    return new Manifests(metadata, storage);
  }

  /** Forgets every file that this JVM has read or written. */
  public static void clearCache() {
    ManifestCache.clear();
  }

  public PartitionSpec spec(ManifestFile file) {
    return ofSpec(specs, file);
  }

  public StructType partitionType(ManifestFile file) {
    return ofSpec(partitionTypes, file);
  }

  private static <T> T ofSpec(Map<Integer, T> bySpec, ManifestFile file) {
    T found = bySpec.get(file.specId());
    if (found == null) {
      throw SeracException.inFile(
          file.path(), SeracException.corrupt("the table has no partition spec %d", file.specId()));
    }
    return found;
  }

  /** A snapshot's manifests, in their listed order. */
  public List<ManifestFile> list(Snapshot snapshot) {
    return ManifestListReader.read(storage, snapshot);
  }

  /** The manifests of many snapshots, each once, in the order that they are first listed. */
  public static List<ManifestFile> distinct(
      List<Snapshot> snapshots, Workers.Step<Snapshot, List<ManifestFile>> lister) {
    Map<String, ManifestFile> byPath = new LinkedHashMap<>();
    // Lists mostly repeat each other, so only a few are held at a time.
    for (int from = 0; from < snapshots.size(); from += LISTS_AT_ONCE) {
      Workers.LOCAL
          .map(snapshots.subList(from, Math.min(from + LISTS_AT_ONCE, snapshots.size())), lister)
          .forEach(list -> list.forEach(file -> byPath.putIfAbsent(file.path(), file)));
    }
    return List.copyOf(byPath.values());
  }

  /** Runs a step on each manifest, on the workers that are chosen for their total length. */
  public static <R> List<R> map(
      List<ManifestFile> files, LongFunction<Workers> workers, Workers.Step<ManifestFile, R> step) {
    return workers.apply(ManifestFile.totalLength(files)).map(files, step);
  }

  /** The manifests whose partitions may hold a matching row, in their order. */
  public List<ManifestFile> mayMatch(List<ManifestFile> files, Pruner pruner) {
    return PartitionSummaries.mayMatch(files, this::spec, pruner);
  }

  /** A manifest's description, with the counts and summaries that an early writer left out. */
  public ManifestFile completed(ManifestFile file) {
    boolean complete =
        file.added().isKnown()
            && file.existing().isKnown()
            && file.deleted().isKnown()
            && file.partitions().size() == spec(file).fields().size();
    return complete ? file : recounted(file);
  }

  /** A manifest's description, with counts and summaries taken from its entries. */
  public ManifestFile recounted(ManifestFile file) {
    Tally tally = new Tally(partitionType(file));
    read(file).entries().forEach(tally::add);
    return new ManifestFile(
        file.path(),
        file.length(),
        file.specId(),
        file.holdsDeletes(),
        file.sequenceNumber(),
        file.minSequenceNumber(),
        file.addedSnapshotId(),
        tally.count(Status.ADDED),
        tally.count(Status.EXISTING),
        tally.count(Status.DELETED),
        tally.summaries(),
        file.firstRowId());
  }

  /** All entries of a manifest with all their statistics, as a rewrite needs them. */
  public List<ManifestEntry> entries(ManifestFile file) {
    return readWhole(file).entries();
  }

  /** Reads a manifest with all statistics, which are too large to cache. */
  public Manifest readWhole(ManifestFile file) {
    EntryColumns entries = decode(file, null, true, null, List.of());
    return new Manifest(file, spec(file), entries, Map.of(), null);
  }

  /** Reads a manifest without column statistics. */
  public Manifest read(ManifestFile file) {
    return read(file, Truth.TRUE);
  }

  /** Reads a manifest so that its entries can be pruned by a filter. */
  public Manifest read(ManifestFile file, Filter filter) {
    return read(file, filter, Set.of());
  }

  /** As {@link #read(ManifestFile, Filter)}, and entries carry statistics for some field ids. */
  public Manifest read(ManifestFile file, Filter filter, Set<Integer> statistics) {
    String place = storage.resolve(file.path());
    Map<Integer, Bounds> bounds = new HashMap<>();
    List<FileBounds> missing = new ArrayList<>();
    for (FileBounds.Subject subject : subjects(file, filter)) {
      Bounds cached = ManifestCache.find(new BoundsKey(place, subject));
      if (cached == null) {
        missing.add(new FileBounds(subject));
      } else {
        bounds.put(subject.fieldId(), cached);
      }
    }
    EntriesKey key = new EntriesKey(place, partitionType(file), Set.copyOf(statistics));
    EntryColumns entries = ManifestCache.find(key);
    if (entries == null || !missing.isEmpty()) {
      Set<Integer> fieldIds = new HashSet<>(statistics);
      missing.forEach(builder -> fieldIds.add(builder.subject().fieldId()));
      entries =
          ManifestCache.put(key, decode(file, entries, !statistics.isEmpty(), fieldIds, missing));
    }
    for (FileBounds builder : missing) {
      FileBounds.Subject subject = builder.subject();
      bounds.put(
          subject.fieldId(),
          ManifestCache.put(new BoundsKey(place, subject), builder.finish(entries)));
    }
    return new Manifest(file, spec(file), entries, bounds, statistics);
  }

  /** Feeds some bounds and returns the entries, decoding those too unless they are known. */
  private EntryColumns decode(
      ManifestFile file,
      @Nullable EntryColumns known,
      boolean keepStatistics,
      @Nullable Set<Integer> fieldIds,
      List<FileBounds> bounds) {
    ManifestDecoder decoder =
        new ManifestDecoder(spec(file), partitionType(file), known == null, keepStatistics, bounds);
    try {
      decoder.read(ManifestCache.open(storage, file.path(), file.length()), fieldIds);
      return known == null ? decoder.entries(file) : known;
    } catch (SeracException e) {
      ManifestCache.forget(storage, file.path());
      throw SeracException.inFile(file.path(), e);
    }
  }

  /** The table's fields in a filter, less those that the partition tuples give exactly. */
  private Set<FileBounds.Subject> subjects(ManifestFile file, Filter filter) {
    Set<FileBounds.Subject> subjects = new HashSet<>();
    for (Predicate predicate : filter.predicates()) {
      Term term = predicate.term();
      if (!isPartitionValue(file, term)) {
        fields
            .find(term.fieldId())
            .map(
                path ->
                    new FileBounds.Subject(
                        term.fieldId(), term.sourceType(), hasOptionalParent(path)))
            .ifPresent(subjects::add);
      }
    }
    return subjects;
  }

  private static boolean hasOptionalParent(FieldPath path) {
    return !path.steps().subList(0, path.steps().size() - 1).stream().allMatch(Field::required);
  }

  private boolean isPartitionValue(ManifestFile file, Term term) {
    List<PartitionField> all = spec(file).fields();
    List<Field> types = partitionType(file).fields();
    return IntStream.range(0, all.size())
        .anyMatch(
            i ->
                all.get(i).transform() == Plain.IDENTITY
                    && all.get(i)
                        .derivesFrom(term.fieldId(), term.sourceType(), types.get(i).type()));
  }
}

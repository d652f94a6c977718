package dev.serac.commit;

import dev.serac.filter.Filter;
import dev.serac.filter.Pruner;
import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.manifest.Manifest;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.partition.PartitionField;
import dev.serac.partition.Plain;
import dev.serac.partition.Transform;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Some of a table's rows: those that match a filter, or those of some partitions. */
final class Scope {
  /** A manifest's entries with some rows in scope, and those with all. */
  record Match(Manifest manifest, BitSet some, BitSet all) {}

  private final TableMetadata table;
  private final Set<Partition> partitions;
  private final Set<Integer> specIds;
  private final Filter hull;
  private @Nullable Filter filter;
  private @Nullable Pruner pruner;

  private Scope(TableMetadata table, Set<Partition> partitions, Filter hull) {
    this.table = table;
    this.partitions = partitions;
    this.specIds = partitions.stream().map(Partition::specId).collect(Collectors.toSet());
    this.hull = hull;
  }

  static Scope of(TableMetadata table, Filter filter) {
    return new Scope(table, Set.of(), filter);
  }

  static Scope of(TableMetadata table, Set<Partition> partitions) {
    Map<Integer, List<Partition>> bySpec =
        partitions.stream().collect(Collectors.groupingBy(Partition::specId));
    return new Scope(
        table,
        partitions,
        Filter.or(bySpec.values().stream().map(group -> hull(table, group)).toList()));
  }

  /** The rows that an operation removes without naming their files. */
  static Scope overwrittenBy(TableMetadata table, Operation operation) {
    return operation.replacedPartitions().isEmpty()
        ? of(table, operation.deleteWhere())
        : of(table, operation.replacedPartitions());
  }

  boolean isEmpty() {
    return hull == Truth.FALSE;
  }

  /** True of exactly these rows. For many partitions it is large, and only older specs need it. */
  synchronized Filter filter() {
    if (filter == null) {
      filter =
          partitions.isEmpty()
              ? hull
              : Filter.or(partitions.stream().map(one -> hull(table, List.of(one))).toList());
    }
    return filter;
  }

  private synchronized Pruner pruner() {
    if (pruner == null) {
      pruner = new Pruner(filter());
    }
    return pruner;
  }

  /** The manifests that may have files in scope. */
  List<ManifestFile> narrow(Manifests manifests, List<ManifestFile> files) {
    return isEmpty() ? List.of() : manifests.mayMatch(files, new Pruner(hull));
  }

  /** Whether the files of a spec are each wholly in or out by their partition tuple. */
  boolean listsPartitionsOf(int specId) {
    return specIds.equals(Set.of(specId));
  }

  /** Judges entries of every status. A delete file counts as all the rows of its partition. */
  Match match(Manifests manifests, ManifestFile file) {
    if (listsPartitionsOf(file.specId())) {
      Manifest manifest = manifests.read(file);
      BitSet listed = new BitSet();
      for (int row = 0; row < manifest.size(); row++) {
        listed.set(row, partitions.contains(manifest.partition(row)));
      }
      return new Match(manifest, listed, (BitSet) listed.clone());
    }
    Manifest manifest = manifests.read(file, file.holdsDeletes() ? Truth.TRUE : filter());
    BitSet some = pruner().mayMatch(manifest);
    BitSet all = pruner().mustMatch(manifest);
    all.and(some);
    return new Match(manifest, some, all);
  }

  /** True of the rows of some partitions of one spec, and of every other mix of their values. */
  private static Filter hull(TableMetadata table, List<Partition> group) {
    List<PartitionField> fields = table.spec(group.get(0).specId()).fields();
    List<Filter> parts = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      int position = i;
      List<@Nullable Object> values = new ArrayList<>();
      group.forEach(partition -> values.add(partition.values().get(position)));
      term(table, fields.get(i)).ifPresent(term -> parts.add(isOneOf(term, values)));
    }
    return Filter.and(parts);
  }

  private static Optional<Term> term(TableMetadata table, PartitionField field) {
    Transform transform = field.transform();
    return table
        .allFields()
        .find(field.sourceId())
        .filter(path -> transform != Plain.VOID && !(transform instanceof Transform.Unknown))
        .filter(path -> path.field().type().isOrdered())
        .map(path -> Term.of(path).transformed(transform));
  }

  private static Filter isOneOf(Term term, Collection<@Nullable Object> values) {
    List<Object> present = values.stream().filter(Objects::nonNull).distinct().toList();
    return Filter.or(term.in(present), values.contains(null) ? term.isNull() : Truth.FALSE);
  }
}

package dev.serac.manifest;

import dev.serac.filter.Bounds;
import dev.serac.filter.Containers;
import dev.serac.filter.Pruner;
import dev.serac.filter.Term;
import dev.serac.manifest.ManifestFile.FieldSummary;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The manifests of one spec as containers, bounded by their partition summaries. */
public final class PartitionSummaries implements Containers {
  private static final FieldSummary UNKNOWN = new FieldSummary(true, null, null, null);

  private final PartitionSpec spec;
  private final List<ManifestFile> files;

  private PartitionSummaries(PartitionSpec spec, List<ManifestFile> files) {
    this.spec = spec;
    this.files = files;
  }

  /** The manifests that may hold a match, in their order, each judged by its own spec. */
  public static List<ManifestFile> mayMatch(
      List<ManifestFile> files, Function<ManifestFile, PartitionSpec> specOf, Pruner pruner) {
    Set<ManifestFile> kept = Collections.newSetFromMap(new IdentityHashMap<>());
    for (List<ManifestFile> group :
        files.stream().collect(Collectors.groupingBy(ManifestFile::specId)).values()) {
      pruner.mayMatch(new PartitionSummaries(specOf.apply(group.get(0)), group)).stream()
          .forEach(index -> kept.add(group.get(index)));
    }
    return files.stream().filter(kept::contains).toList();
  }

  @Override
  public int size() {
    return files.size();
  }

  @Override
  public List<Bounds> boundsOf(Term term) {
    List<Bounds> known = new ArrayList<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      Type type = field.transform().resultType(term.sourceType());
      if (field.sourceId() == term.fieldId()) {
        known.add(bounds(i, type));
      }
    }
    return known;
  }

  private Bounds bounds(int position, Type type) {
    BoundColumn lower = new BoundColumn(type);
    BoundColumn upper = new BoundColumn(type);
    boolean[] noNulls = new boolean[size()];
    boolean[] noNaNs = new boolean[size()];
    boolean[] noValues = new boolean[size()];
    for (int i = 0; i < size(); i++) {
      List<FieldSummary> summaries = files.get(i).partitions();
      boolean known = summaries.size() == spec.fields().size();
      FieldSummary summary = known ? summaries.get(position) : UNKNOWN;
      lower.append(summary.lowerBound());
      upper.append(summary.upperBound());
      noNulls[i] = !summary.containsNull();
      noNaNs[i] = !type.isFloatingPoint() || Boolean.FALSE.equals(summary.containsNaN());
      // Without a null or NaN to account for them, missing bounds were just not written.
      noValues[i] =
          known
              && summary.lowerBound() == null
              && summary.upperBound() == null
              && (summary.containsNull() || Boolean.TRUE.equals(summary.containsNaN()));
    }
    return new Bounds(
        spec.fields().get(position).transform(),
        lower.finish(),
        upper.finish(),
        noNulls,
        noNaNs,
        noValues);
  }
}

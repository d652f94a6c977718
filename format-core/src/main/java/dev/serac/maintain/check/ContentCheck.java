package dev.serac.maintain.check;

import dev.serac.data.read.DeleteLoader;
import dev.serac.data.read.FileReaders;
import dev.serac.data.read.TableRead;
import dev.serac.error.SeracException;
import dev.serac.filter.Truth;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.MetricsCollector;
import dev.serac.format.MetricsModes;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadRequest;
import dev.serac.maintain.check.Finding.Kind;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.partition.Transform;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import dev.serac.schema.Bytes;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.Values;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one file in full, and compares it with its entry. */
record ContentCheck(TableRead table) implements Serializable {
  List<Finding> run(ManifestEntry entry) {
    ContentFile file = entry.file();
    Set<Finding> findings = new LinkedHashSet<>();
    try {
      long rows = file.isData() ? checkData(entry, findings) : countDeletes(entry);
      if (file.recordCount() >= 0 && rows != file.recordCount()) {
        findings.add(
            Finding.damage(
                Kind.WRONG_STATISTICS,
                file.path(),
                "It has %d rows, but %d are recorded.",
                rows,
                file.recordCount()));
      }
    } catch (SeracException e) {
      findings.add(Finding.unreadable(file.path(), e));
    }
    return List.copyOf(findings);
  }

  private long countDeletes(ManifestEntry entry) {
    ContentFile file = entry.file();
    if (file.isDeletionVector()) {
      return DeleteLoader.positions(
              table.storage(), Objects.requireNonNull(file.referencedDataFile()), List.of(entry))
          .count();
    }
    StructType columns =
        file.equalityIds().isEmpty()
            ? DeleteLoader.POSITION_DELETE
            : table.allFields().select(Set.copyOf(file.equalityIds()));
    return FileReaders.open(table.storage(), file, ReadRequest.of(columns)).drain(batch -> {});
  }

  private long checkData(ManifestEntry entry, Set<Finding> findings) {
    ContentFile file = entry.file();
    StructType type = storedType(file);
    // Without its spec, the reader gives stored values and not the partition's.
    int specId = file.partition().specId();
    Map<Integer, PartitionSpec> noFields = Map.of(specId, new PartitionSpec(specId, List.of()));
    TableRead read =
        new TableRead(
            table.storage(),
            table.allFields(),
            noFields,
            table.nameMapping(),
            type,
            Truth.TRUE,
            table.batchSize());
    MetricsCollector collector = new MetricsCollector(type, MetricsModes.FULL);
    long rows =
        read.open(Split.whole(new ScanFile(entry, List.of(), true)), new ReadCounters())
            .drain(
                batch -> {
                  collector.add(batch);
                  checkPartition(file, batch, findings);
                });
    collector
        .finish(Map.of())
        .forEach(
            (fieldId, actual) -> {
              ColumnMetrics stated = file.metrics().columns().get(fieldId);
              FieldPath path = table.allFields().require(fieldId);
              if (stated != null && !holds(path, stated, actual)) {
                findings.add(
                    Finding.damage(
                        Kind.WRONG_STATISTICS,
                        file.path(),
                        "The recorded counts or bounds of %s do not fit its values.",
                        path));
              }
            });
    return rows;
  }

  /** An imported file may leave even a required column to its partition. */
  private StructType storedType(ContentFile file) {
    Set<Integer> sources =
        partitionFields(file).stream()
            .filter(field -> field.transform() == Plain.IDENTITY)
            .map(PartitionField::sourceId)
            .collect(Collectors.toSet());
    return new StructType(
        table.allFields().columns().stream()
            .map(field -> sources.contains(field.id()) ? field.withRequired(false) : field)
            .toList());
  }

  private List<PartitionField> partitionFields(ContentFile file) {
    return Objects.requireNonNull(table.specs().get(file.partition().specId())).fields();
  }

  /** Writers differ in how they count the rows in which a parent struct is null. */
  private static boolean holds(FieldPath path, ColumnMetrics stated, ColumnMetrics actual) {
    Type type = path.field().type();
    return (path.steps().size() > 1
            || (agree(stated.valueCount(), actual.valueCount())
                && agree(stated.nullCount(), actual.nullCount())))
        && agree(stated.nanCount(), actual.nanCount())
        && inOrder(type, stated.lowerBound(), actual.lowerBound())
        && inOrder(type, actual.upperBound(), stated.upperBound());
  }

  private static boolean agree(@Nullable Long stated, @Nullable Long actual) {
    return stated == null || actual == null || stated.equals(actual);
  }

  /** Whether one bound is at or below another, as far as a reader relies on them. */
  static boolean inOrder(Type type, @Nullable Bytes lower, @Nullable Bytes upper) {
    Object low = Values.fromBound(type, lower);
    Object high = Values.fromBound(type, upper);
    return low == null
        || high == null
        || !type.isOrdered()
        || type == Primitive.UUID
        || (low instanceof Number number && Double.isNaN(number.doubleValue()))
        || Values.compare(low, high) <= 0;
  }

  private void checkPartition(ContentFile file, Batch batch, Set<Finding> findings) {
    List<PartitionField> fields = partitionFields(file);
    for (int i = 0; i < fields.size(); i++) {
      PartitionField field = fields.get(i);
      FieldPath source = table.allFields().find(field.sourceId()).orElse(null);
      if (source != null
          && !(field.transform() instanceof Transform.Unknown)
          && !allAre(file.partition().values().get(i), field.transform(), source, file, batch)) {
        findings.add(
            Finding.damage(
                Kind.WRONG_PARTITION,
                file.path(),
                "It has rows of another %s than its own.",
                field.name()));
      }
    }
  }

  private boolean allAre(
      @Nullable Object expected,
      Transform transform,
      FieldPath source,
      ContentFile file,
      Batch batch) {
    // An imported file may leave an identity column to its partition.
    boolean mayBeAbsent =
        transform == Plain.IDENTITY && !file.metrics().columns().containsKey(source.field().id());
    Type type = source.field().type();
    Column values = transform.apply(type, batch.column(table.allFields(), source.field().id()));
    for (int row = 0; row < batch.size(); row++) {
      if (!(mayBeAbsent && values.isNull(row))
          && !Objects.equals(ColumnValues.get(values, transform.resultType(type), row), expected)) {
        return false;
      }
    }
    return true;
  }
}

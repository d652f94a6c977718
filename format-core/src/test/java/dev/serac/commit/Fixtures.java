package dev.serac.commit;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.filter.Term;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableDefinition;
import dev.serac.partition.Partition;
import dev.serac.partition.Plain;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.Values;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowableAssertAlternative;

/** A table partitioned by {@code p}, and files for it that exist only as manifest entries. */
public final class Fixtures {
  public static final Schema SCHEMA =
      Schema.of(
          Field.required(1, "id", Primitive.LONG),
          Field.optional(2, "p", Primitive.INT),
          Field.optional(3, "ts", Primitive.TIMESTAMPTZ));
  public static final Term ID = Term.of(SCHEMA, "id");
  public static final Term P = Term.of(SCHEMA, "p");

  private Fixtures() {}

  public static TableDefinition definition(int formatVersion) {
    return TableDefinition.of(SCHEMA)
        .partitionedBy(Plain.IDENTITY, "p")
        .withProperties(Map.of("format-version", String.valueOf(formatVersion)));
  }

  /** Ten rows of partition {@code p}, with the ids from 0. */
  public static ContentFile data(String name, int p) {
    return data(name, Partition.of(0, p), 0);
  }

  public static ContentFile data(String name, Partition partition, long firstId) {
    ColumnMetrics ids =
        new ColumnMetrics(
            80L, 10L, 0L, null, Values.toBinary(firstId), Values.toBinary(firstId + 9));
    return ContentFile.data(
        name,
        FileFormat.PARQUET,
        partition,
        new FileMetrics(10, 100, Map.of(1, ids), List.of()),
        null);
  }

  /** Deletes one row of a file, in the form that the format version takes. */
  public static ContentFile deletes(int formatVersion, String name, ContentFile target) {
    FileMetrics metrics = FileMetrics.of(1, 50);
    return formatVersion >= 3
        ? ContentFile.deletionVector(
            name, target.partition(), metrics, target.path(), new ContentFile.Blob(4, 20))
        : ContentFile.positionDeletes(
            name, FileFormat.PARQUET, target.partition(), metrics, target.path());
  }

  public static ContentFile equalityDeletes(String name, Partition partition) {
    return ContentFile.equalityDeletes(
        name, FileFormat.PARQUET, partition, FileMetrics.of(2, 50), List.of(1));
  }

  public static Table commit(Table table, Operation.Builder operation) {
    return Committer.commit(table, operation.build()).table();
  }

  public static Table append(Table table, ContentFile... files) {
    return commit(table, Operation.append(List.of(files)));
  }

  public static Snapshot head(Table table) {
    return table.metadata().currentSnapshot().orElseThrow();
  }

  public static List<ManifestEntry> liveEntries(Table table, Snapshot snapshot) {
    Manifests manifests = Manifests.of(table.metadata(), table.storage());
    return manifests.list(snapshot).stream()
        .flatMap(file -> manifests.entries(file).stream())
        .filter(ManifestEntry::isLive)
        .toList();
  }

  /** The sorted paths of a snapshot's data and delete files. */
  public static List<String> files(Table table, Snapshot snapshot) {
    return liveEntries(table, snapshot).stream()
        .map(entry -> entry.file().path())
        .sorted()
        .toList();
  }

  /** The files that the catalog now has on main. */
  public static List<String> files(Table table) {
    Table latest = table.refresh();
    return latest.metadata().currentSnapshot().map(head -> files(latest, head)).orElse(List.of());
  }

  public static ThrowableAssertAlternative<SeracException> assertFails(
      SeracException.Kind kind, ThrowingCallable call) {
    return assertThatExceptionOfType(SeracException.class)
        .isThrownBy(call)
        .matches(failure -> failure.kind() == kind, "is of kind " + kind);
  }
}

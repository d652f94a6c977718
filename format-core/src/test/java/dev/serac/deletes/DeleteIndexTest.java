package dev.serac.deletes;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.manifest.ApacheTable;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.metadata.Change;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.partition.Transform;
import dev.serac.schema.Bytes;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Values;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeleteIndexTest {
  private static final FileMetrics PLAIN = FileMetrics.of(1, 9);
  private static final Partition UNPARTITIONED = Partition.of(0);
  private static final Partition HERE = Partition.of(1, 1L);
  private static final Partition ELSEWHERE = Partition.of(1, 2L);
  private static final Partition SAME_TUPLE_OF_OTHER_SPEC = Partition.of(2, 1L);

  private static TableMetadata table;

  @BeforeAll
  static void createSpecs(@TempDir Path folder) {
    Schema schema =
        new Schema(optional(1, "k", Types.LongType.get()), optional(2, "p", Types.LongType.get()));
    ApacheTable apache = ApacheTable.unpartitioned(folder, 3, schema);
    apache.table().updateSpec().addField("p").commit();
    apache.table().updateSpec().removeField("p").addField(Expressions.truncate("p", 1)).commit();
    table = apache.metadata();
  }

  /** The file's own sequence number is always later, and must play no part. */
  private static ManifestEntry at(long sequenceNumber, ContentFile file) {
    return new ManifestEntry(ManifestEntry.Status.EXISTING, 1, sequenceNumber, 99, file);
  }

  private static ManifestEntry data(FileMetrics metrics) {
    return at(5, ContentFile.data("data", FileFormat.PARQUET, HERE, metrics, null));
  }

  private static ContentFile positions(String path, Partition partition, String target) {
    return ContentFile.positionDeletes(path, FileFormat.PARQUET, partition, PLAIN, target);
  }

  private static ContentFile equalities(String path, Partition partition) {
    return ContentFile.equalityDeletes(path, FileFormat.PARQUET, partition, PLAIN, List.of(1));
  }

  private static ContentFile vector(long offset, String target) {
    return ContentFile.deletionVector(
        "vectors", HERE, PLAIN, target, new ContentFile.Blob(offset, 4));
  }

  private static FileMetrics bounds(int fieldId, Long nulls, Object lower, Object upper) {
    ColumnMetrics column =
        new ColumnMetrics(null, 1L, nulls, null, Values.toBinary(lower), Values.toBinary(upper));
    return new FileMetrics(1, 9, Map.of(fieldId, column), List.of());
  }

  private static List<ContentFile> applying(ManifestEntry data, ManifestEntry... deletes) {
    return DeleteIndex.of(table, List.of(deletes)).forDataFile(data).stream()
        .map(ManifestEntry::file)
        .toList();
  }

  @Test
  void positionsApplyWithinTheirOwnCommitButEqualitiesOnlyToEarlierOnes() {
    assertThat(
            applying(
                data(PLAIN),
                at(4, positions("older", HERE, null)),
                at(5, positions("same commit", HERE, null)),
                at(4, vector(4, "data")),
                at(5, equalities("upsert", HERE)),
                at(6, equalities("newer", HERE))))
        .extracting(ContentFile::path)
        .containsExactly("same commit", "newer");
  }

  @Test
  void theScopeIsTheSpecAndTupleExceptForUnpartitionedEqualities() {
    assertThat(
            applying(
                data(PLAIN),
                at(6, positions("a", ELSEWHERE, null)),
                at(6, positions("b", SAME_TUPLE_OF_OTHER_SPEC, null)),
                at(6, positions("c", UNPARTITIONED, null)),
                at(6, equalities("d", ELSEWHERE)),
                at(6, equalities("e", SAME_TUPLE_OF_OTHER_SPEC)),
                at(6, equalities("global", UNPARTITIONED))))
        .extracting(ContentFile::path)
        .containsExactly("global");
  }

  @Test
  void anUnknownTransformScopesEqualitiesWhereasVoidDoesNot() {
    PartitionField field = table.spec(1).fields().get(0);
    for (Transform transform : List.of(Plain.VOID, new Transform.Unknown("zorder"))) {
      PartitionSpec spec =
          new PartitionSpec(
              3, List.of(new PartitionField(field.sourceId(), 1005, "other", transform)));
      TableMetadata evolved = table.apply(List.of(new Change.AddSpec(spec)), 0);
      ManifestEntry delete = at(6, equalities("keys", Partition.of(3, (Object) null)));
      assertThat(DeleteIndex.of(evolved, List.of(delete)).forDataFile(data(PLAIN)))
          .hasSize(transform == Plain.VOID ? 1 : 0);
    }
  }

  @Test
  void aVectorReplacesPositionDeletesButNotEqualities() {
    assertThat(
            applying(
                data(PLAIN),
                at(6, positions("shared", HERE, null)),
                at(6, positions("own", HERE, "data")),
                at(7, vector(4, "other")),
                at(7, vector(8, "data")),
                at(6, equalities("keys", HERE))))
        .containsExactly(vector(8, "data"), equalities("keys", HERE));
  }

  @Test
  void onlyEqualPathBoundsTieAPositionDeleteFileToOneDataFile() {
    int path = ReservedFields.DELETE_FILE_PATH.id();
    ContentFile file = positions("p", HERE, null);

    assertThat(
            applying(
                data(PLAIN),
                at(6, file.withMetrics(bounds(path, 0L, Bytes.utf8("data"), Bytes.utf8("data"))))))
        .containsExactly(positions("p", HERE, "data"));
    assertThat(
            applying(
                data(PLAIN),
                at(6, file.withMetrics(bounds(path, 0L, Bytes.utf8("dat"), Bytes.utf8("dau"))))))
        .containsExactly(file);
    assertThat(applying(data(PLAIN), at(6, positions("p", HERE, "./data")))).isEmpty();
  }

  @Test
  void aDeleteInAnotherPartitionThanItsDataFileFails() {
    assertThatThrownBy(() -> applying(data(PLAIN), at(6, positions("stray", ELSEWHERE, "data"))))
        .hasMessageContainingAll("stray", "data");
  }

  @Test
  void keyRangesRuleEqualitiesOutUnlessBothFilesMayHoldNull() {
    ContentFile delete = equalities("keys", HERE);
    ManifestEntry mayHoldNull = data(bounds(1, null, 1, 5));

    assertThat(applying(mayHoldNull, at(6, delete.withMetrics(bounds(1, 0L, 6L, 9L))))).isEmpty();
    assertThat(applying(mayHoldNull, at(6, delete.withMetrics(bounds(1, 0L, 5L, 9L))))).hasSize(1);
    assertThat(applying(mayHoldNull, at(6, delete.withMetrics(bounds(1, 1L, 6L, 9L))))).hasSize(1);
    assertThat(
            applying(data(bounds(2, 0L, 1L, 5L)), at(6, delete.withMetrics(bounds(2, 0L, 6L, 9L)))))
        .hasSize(1);
  }
}

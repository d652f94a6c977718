package dev.serac.commit;

import static dev.serac.commit.Fixtures.ID;
import static dev.serac.commit.Fixtures.P;
import static dev.serac.commit.Fixtures.SCHEMA;
import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.commit;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.commit.Fixtures.deletes;
import static dev.serac.commit.Fixtures.equalityDeletes;
import static dev.serac.commit.Fixtures.files;
import static dev.serac.commit.Fixtures.head;
import static dev.serac.commit.Fixtures.liveEntries;
import static dev.serac.error.SeracException.Kind.CONFLICT;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Table;
import dev.serac.filter.Truth;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.ManifestWriter;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableDefinition;
import dev.serac.partition.Partition;
import dev.serac.partition.Temporal;
import dev.serac.schema.Primitive;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OperationTest extends InMemory {
  private static final ContentFile A = data("a", 1);
  private static final ContentFile B = data("b", 1);

  private static Operation.Builder change(Table table) {
    return Operation.changeRows(Read.of(head(table), Truth.TRUE, Read.Isolation.SERIALIZABLE));
  }

  private static Table upgrade(Table table, int version) {
    return Committer.alter(
        table, now -> Changes.properties(now, Map.of("format-version", "" + version), Set.of()));
  }

  private static ManifestEntry entry(Table table, String path) {
    return liveEntries(table, head(table)).stream()
        .filter(entry -> entry.file().path().equals(path))
        .findFirst()
        .orElseThrow();
  }

  private static List<ManifestFile> manifests(Table table) {
    return Manifests.of(table.metadata(), table.storage()).list(head(table));
  }

  @Test
  void deletingByFilterSparesTheNullPartition() {
    Table table =
        append(create(2), A, data("two", 2), data("null", Partition.of(0, (Object) null), 0));
    assertThat(files(commit(table, Operation.deleteWhere(P.notEqual(1)))))
        .containsExactly("a", "null");
  }

  @Test
  void aFilterThatSplitsAFileIsRefused() {
    Table table = append(create(2), A);
    assertFails(INVALID_INPUT, () -> commit(table, Operation.deleteWhere(ID.lessThan(5))))
        .withMessageContaining("id < 5");
    assertThat(files(commit(table, Operation.deleteWhere(ID.lessThan(10))))).isEmpty();
  }

  @Test
  void aDynamicOverwriteTakesItsPartitionsAndTheirDeletes() {
    Partition none = Partition.of(0, (Object) null);
    Table table = append(create(2), A, data("two", 2), data("null", none, 0));
    table =
        commit(
            table,
            change(table)
                .add(
                    List.of(
                        equalityDeletes("keys1", A.partition()),
                        equalityDeletes("keys2", Partition.of(0, 2)))));
    table = commit(table, Operation.replacePartitions(List.of(B, data("new null", none, 0))));

    assertThat(files(table)).containsExactly("b", "keys2", "new null", "two");
    assertThat(Committer.commit(table, Operation.replacePartitions(List.of()).build()).snapshot())
        .isNull();
    assertThat(head(table.refresh())).isEqualTo(head(table));
  }

  @Test
  void aDynamicOverwriteFindsItsPartitionAfterItsColumnWasWidened() {
    Table table = append(create(2), A);
    table =
        Committer.alter(
            table, now -> Changes.schema(now, edit -> edit.widen(List.of("p"), Primitive.LONG)));
    assertThat(
            files(
                commit(
                    table,
                    Operation.replacePartitions(List.of(data("b", Partition.of(0, 1L), 0))))))
        .containsExactly("b");
  }

  @Test
  void overwritingAnHourOfADayFileNeedsThatFileRewritten() {
    Table days = create(TableDefinition.of(SCHEMA).partitionedBy(Temporal.DAY, "ts"));
    append(days, data("day 1", Partition.of(0, 1), 0), data("day 2", Partition.of(0, 2), 0));
    Table hours =
        Committer.alter(
            days,
            now ->
                Changes.spec(
                    now, edit -> edit.drop("ts_day").add(List.of("ts"), Temporal.HOUR, null)));
    Table table = append(hours, data("hour 31", Partition.of(1, 31), 0));
    Operation.Builder overwrite =
        Operation.replacePartitions(List.of(data("hour 30", Partition.of(1, 30), 0)));
    assertFails(INVALID_INPUT, () -> commit(table, overwrite)).withMessageContaining("day 1");

    Overlap overlap = Overlap.of(table, overwrite.build());
    assertThat(overlap.files()).extracting(file -> file.file().path()).containsExactly("day 1");
    overwrite
        .read(Read.of(overlap.snapshot(), Truth.FALSE, Read.Isolation.SNAPSHOT))
        .remove(List.of(overlap.files().get(0).file()))
        .add(List.of(data("survivors", Partition.of(1, 31), 0)));
    assertThat(files(commit(table, overwrite)))
        .containsExactly("day 2", "hour 30", "hour 31", "survivors");
    assertThat(head(table.refresh()).summary()).doesNotContainKey("replace-partitions");
  }

  @Test
  void overwritingAnUnpartitionedTableTakesTheFilesOfOlderSpecs() {
    Table table =
        Committer.alter(append(create(1), A), now -> Changes.spec(now, edit -> edit.drop("p")));
    assertThat(
            files(
                commit(
                    table,
                    Operation.replacePartitions(
                        List.of(data("b", Partition.of(1, (Object) null), 0))))))
        .containsExactly("b");
  }

  @Test
  void aVectorGoesWithItsDataFileAndNotWithItsNeighbour() {
    Table table = append(create(3), A, B);
    ContentFile second =
        ContentFile.deletionVector(
            "puffin",
            B.partition(),
            deletes(3, "puffin", B).metrics(),
            "b",
            new ContentFile.Blob(24, 20));
    table = commit(table, change(table).add(List.of(deletes(3, "puffin", A), second)));
    table = commit(table, change(table).remove(List.of(A)));

    assertThat(files(table)).containsExactly("b", "puffin");
    assertThat(entry(table, "puffin").file().referencedDataFile()).isEqualTo("b");
    assertThat(head(table).summary())
        .containsEntry("removed-dvs", "1")
        .containsEntry("total-position-deletes", "1");
  }

  @Test
  void aDataFileHasOneVectorWhichReplacesItsPositionDeletes() {
    Table start = append(create(2), A);
    Table upgraded =
        upgrade(commit(start, change(start).add(List.of(deletes(2, "positions", A)))), 3);
    Table table = commit(upgraded, change(upgraded).add(List.of(deletes(3, "first", A))));
    assertThat(files(table)).containsExactly("a", "first");

    Operation.Builder second = change(table).add(List.of(deletes(3, "second", A)));
    assertFails(CONFLICT, () -> commit(table, second)).withMessageContaining("does not replace");
    assertThat(files(commit(table, second.remove(List.of(deletes(3, "first", A))))))
        .containsExactly("a", "second");
    assertFails(INVALID_INPUT, () -> commit(table, second.add(List.of(deletes(3, "third", A)))))
        .withMessageContaining("two deletion vectors");
  }

  @Test
  void anEqualityDeleteStaysUntilNoOlderDataIsLeft() {
    Table table = append(create(2), A, B);
    table = commit(table, change(table).add(List.of(equalityDeletes("keys", A.partition()))));
    table = commit(table, Operation.rewrite(head(table), List.of(A), List.of(data("a2", 1))));
    assertThat(files(table)).containsExactly("a2", "b", "keys");
    table = commit(table, Operation.rewrite(head(table), List.of(B), List.of(data("b2", 1))));
    assertThat(files(table)).containsExactly("a2", "b2");
  }

  @Test
  void compactedDataKeepsItsAgeSoThatALaterEqualityDeleteStaysAndApplies() {
    Table table = append(create(2), A);
    commit(table, change(table).add(List.of(equalityDeletes("keys", A.partition()))));
    table = commit(table, Operation.rewrite(head(table), List.of(A), List.of(B)));

    assertThat(entry(table, "b").dataSequenceNumber()).isEqualTo(1);
    assertThat(entry(table, "b").fileSequenceNumber()).isEqualTo(3);
    assertThat(entry(table, "keys").dataSequenceNumber()).isEqualTo(2);
  }

  @Test
  void rewrittenDeletesTakeTheAgeOfTheNewestAndEqualityDeletesOfUnlikeAgesDoNotMerge() {
    List<ContentFile> positions = List.of(deletes(2, "d1", A), deletes(2, "d2", A));
    List<ContentFile> keys =
        List.of(equalityDeletes("k1", A.partition()), equalityDeletes("k2", A.partition()));
    Table table = append(create(2), A);
    for (int i = 0; i < 2; i++) {
      table = commit(table, change(table).add(List.of(positions.get(i), keys.get(i))));
    }
    Table last = append(table, B);

    assertThat(
            entry(
                    commit(
                        last,
                        Operation.rewrite(head(last), positions, List.of(deletes(2, "d", A)))),
                    "d")
                .dataSequenceNumber())
        .isEqualTo(3);
    assertFails(
        INVALID_INPUT,
        () ->
            commit(
                last,
                Operation.rewrite(head(last), keys, List.of(equalityDeletes("k", A.partition())))));
  }

  @Test
  void mergingManifestsKeepsEveryNumberAndRevivesNothing() {
    Table table =
        append(
            create(definition(1).withProperties(Map.of("commit.manifest.min-count-to-merge", "4"))),
            A,
            data("gone", 2));
    table = upgrade(commit(table, Operation.deleteWhere(P.equal(2))), 3);
    for (int i = 1; i <= 9; i++) {
      table = append(table, data("f" + i, 1));
      assertThat(manifests(table)).hasSizeLessThan(4);
    }
    assertThat(files(table)).hasSize(10).doesNotContain("gone");
    assertThat(entry(table, "a").dataSequenceNumber()).isZero();
    assertThat(entry(table, "a").file().firstRowId()).isEqualTo(10);
    assertThat(entry(table, "f1").file().firstRowId()).isZero();
    assertThat(entry(table, "f5").dataSequenceNumber()).isEqualTo(5);
    assertThat(liveEntries(table, head(table)))
        .extracting(entry -> entry.file().firstRowId())
        .doesNotContainNull()
        .doesNotHaveDuplicates();
  }

  @Test
  void rewrittenManifestsMustHoldTheSameFilesAndStillBeListed() {
    Table table = append(append(create(2), A), data("two", 2));
    ManifestWriter writer =
        new ManifestWriter(
            storage, table.metadata(), 0, () -> table.metadata().metadataPath("merged.avro"));
    liveEntries(table, head(table)).forEach(entry -> writer.add(entry.asExisting()));
    List<ManifestFile> merged = writer.finish();
    assertFails(
        INVALID_INPUT,
        () -> commit(table, Operation.rewriteManifests(manifests(table).subList(0, 1), merged)));

    append(table, B);
    Table after = commit(table, Operation.rewriteManifests(manifests(table), merged));
    assertThat(manifests(after)).hasSize(2);
    assertThat(files(after)).containsExactly("a", "b", "two");
    assertThat(entry(after, "a")).isEqualTo(entry(table, "a").asExisting());
    assertFails(
        CONFLICT, () -> commit(table, Operation.rewriteManifests(manifests(table), merged)));
  }

  @Test
  void aNewBranchStartsFromMainAndATagTakesNoWrites() {
    Table table = commit(append(create(2), A), Operation.append(List.of(B)).branch("side"));
    assertThat(files(table)).containsExactly("a");
    assertThat(files(table, table.metadata().head("side").orElseThrow())).containsExactly("a", "b");

    Committer.alter(table, now -> List.of(new Change.SetRef("v1", Ref.tag(head(table).id()))));
    assertFails(INVALID_INPUT, () -> commit(table, Operation.append(List.of()).branch("v1")))
        .withMessageContaining("tag");
  }

  @Test
  void aStagedSnapshotIsInvisibleAndPublishedOnlyOnce() {
    Table table =
        commit(
            append(create(2), A),
            Operation.append(List.of(B)).stageOnly(true).summary(Map.of("wap.id", "w")));
    assertThat(files(table)).containsExactly("a");
    assertThat(table.metadata().snapshots()).hasSize(2);

    Operation.Builder publish =
        Operation.append(List.of(B)).summary(Map.of("published-wap-id", "w"));
    commit(table, publish);
    assertFails(CONFLICT, () -> commit(table, publish)).withMessageContaining("already published");
  }

  @Test
  void aCallersSummaryCannotFalsifyCountsOrTheOperation() {
    Map<String, String> labels =
        Map.of("operation", "replace", "total-records", "1", "deleted-records", "5", "job", "x");
    Snapshot snapshot = head(commit(create(2), Operation.append(List.of(A)).summary(labels)));
    assertThat(snapshot.operation()).isEqualTo(Snapshot.APPEND);
    assertThat(snapshot.summary())
        .containsEntry("total-records", "10")
        .containsEntry("job", "x")
        .doesNotContainKey("deleted-records");
  }

  @Test
  void anOperationCannotSkipItsChecksOrAddAFileTwice() {
    assertFails(INVALID_INPUT, () -> Operation.deleteWhere(Truth.FALSE).remove(List.of(A)).build());
    assertFails(INVALID_INPUT, () -> Operation.append(List.of(A, A)).build());
  }
}

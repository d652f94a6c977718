package dev.serac.commit;

import static dev.serac.commit.Fixtures.ID;
import static dev.serac.commit.Fixtures.P;
import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.commit;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.deletes;
import static dev.serac.commit.Fixtures.equalityDeletes;
import static dev.serac.commit.Fixtures.files;
import static dev.serac.commit.Fixtures.head;
import static dev.serac.commit.Read.Isolation.SERIALIZABLE;
import static dev.serac.commit.Read.Isolation.SNAPSHOT;
import static dev.serac.error.SeracException.Kind.CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Table;
import dev.serac.commit.Read.Isolation;
import dev.serac.filter.Truth;
import dev.serac.maintain.CherryPick;
import dev.serac.maintain.manifests.ManifestRewrite;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.partition.Partition;
import dev.serac.partition.Plain;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.storage.Workers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConflictTest extends InMemory {
  private static final List<ContentFile> START = List.of(data("a", 1), data("b", 2));

  /** Operations planned on the table's one file of a partition. */
  enum Step {
    APPEND,
    COPY_UPDATE,
    VECTOR_UPDATE,
    VECTOR_DELETE,
    COMPACT,
    METADATA_DELETE,
    INSERT_ONLY_MERGE,
    OVERWRITE_FROM_SELF,
    EQUALITY_DELETE;

    Operation.Builder plan(Table table, int p, Isolation isolation, String tag) {
      ContentFile old = START.get(p - 1);
      List<ContentFile> fresh = List.of(data("data-" + tag, p));
      List<ContentFile> dead =
          List.of(deletes(table.metadata().formatVersion(), "deletes-" + tag, old));
      Read read = Read.of(head(table), P.equal(p), isolation);
      return switch (this) {
        case APPEND -> Operation.append(fresh);
        case COPY_UPDATE -> Operation.changeRows(read).remove(List.of(old)).add(fresh);
        case VECTOR_UPDATE -> Operation.changeRows(read).add(dead).add(fresh);
        case VECTOR_DELETE -> Operation.changeRows(read).add(dead);
        case COMPACT -> Operation.rewrite(head(table), List.of(old), fresh);
        case METADATA_DELETE -> Operation.deleteWhere(P.equal(p));
        case INSERT_ONLY_MERGE -> Operation.append(fresh).read(read);
        case OVERWRITE_FROM_SELF -> Operation.replacePartitions(fresh).read(read);
        case EQUALITY_DELETE ->
            Operation.changeRows(read)
                .add(List.of(equalityDeletes("keys-" + tag, old.partition())));
      };
    }
  }

  /** By the operation that got in first, in Step's order: x always fails, s if serializable. */
  @ParameterizedTest
  @CsvSource({
    "APPEND,              .........",
    "COPY_UPDATE,         sxxxxxsxx",
    "VECTOR_UPDATE,       sxxxxxsxx",
    "VECTOR_DELETE,       sxxxxxsxx",
    "COMPACT,             .xxxxx.x.",
    "METADATA_DELETE,     .........",
    "INSERT_ONLY_MERGE,   sss...ss.",
    "OVERWRITE_FROM_SELF, sxxx.xsxx",
    "EQUALITY_DELETE,     sss...ss."
  })
  void eachPairConflictsOnlyWhereItMust(Step second, String outcomes) {
    for (Step first : Step.values()) {
      for (Isolation isolation : Isolation.values()) {
        char outcome = outcomes.charAt(first.ordinal());
        boolean fails = outcome == 'x' || (outcome == 's' && isolation == SERIALIZABLE);
        for (int version = 2; version <= 3; version++) {
          race(version, first, second, isolation, 1, fails);
        }
      }
      race(3, first, second, SERIALIZABLE, 2, false);
    }
  }

  private static void race(
      int version, Step first, Step second, Isolation isolation, int p, boolean fails) {
    InMemory world = new InMemory();
    Table table = commit(world.create(version), Operation.append(START));
    Operation.Builder late = second.plan(table, p, isolation, "second");
    Table won = commit(table, first.plan(table, 1, isolation, "first"));
    Set<String> stored = world.storage.paths();
    String description = second + " after " + first + " at " + isolation + " in version " + version;
    if (fails) {
      assertFails(CONFLICT, () -> commit(table, late))
          .as(description)
          .withMessageContaining("snapshot " + head(won).id());
      assertThat(world.storage.paths()).as(description).isEqualTo(stored);
    } else {
      assertThat(head(commit(table, late)).parentId()).as(description).isEqualTo(head(won).id());
    }
  }

  @Test
  void newRowsConflictByWhatWasReadAndNotByWhereItWrites() {
    Table table = commit(create(2), Operation.append(START));
    append(table, data("ids-from-100", Partition.of(0, 2), 100));
    Operation.Builder update =
        Operation.changeRows(Read.of(head(table), ID.atMost(100), SERIALIZABLE))
            .remove(START.subList(0, 1));

    assertFails(CONFLICT, () -> commit(table, update)).withMessageContaining("ids-from-100");
    commit(table, update.read(Read.of(head(table), ID.lessThan(100), SERIALIZABLE)));
    assertThat(files(table)).containsExactly("b", "ids-from-100");
  }

  @Test
  void aReadOfAnEmptyTableConflictsWithItsFirstRows() {
    Table empty = create(2);
    append(empty, data("a", 1));
    assertFails(
        CONFLICT,
        () ->
            commit(
                empty,
                Operation.append(List.of(data("b", 1)))
                    .read(Read.of(null, Truth.TRUE, SERIALIZABLE))));
  }

  @Test
  void replacingATableFromItselfDoesNotEraseANewCommit() {
    Table table = append(create(2), data("a", 1));
    Table staged = table.stageReplace(Fixtures.definition(2));
    append(table, data("b", 2));
    assertFails(
        CONFLICT,
        () ->
            commit(
                staged,
                Operation.append(List.of(data("c", 1)))
                    .read(Read.of(head(table), P.equal(1), SERIALIZABLE))));
  }

  @Test
  void aGapInHistoryFailsTheCommit() {
    Table table = append(create(2), START.get(0));
    Operation.Builder update = Step.COPY_UPDATE.plan(table, 1, SNAPSHOT, "x");
    Table second = append(table, data("b", 2));
    append(table, data("c", 2));
    Committer.alter(table, now -> List.of(new Change.RemoveSnapshots(Set.of(head(second).id()))));
    assertFails(CONFLICT, () -> commit(table, update)).withMessageContaining("expired");
  }

  @Test
  void theExpiryOfOnlyTheSnapshotReadLeavesNoGap() {
    Table table = append(create(2), START.get(0));
    append(table, data("b", 2));
    Committer.alter(table, now -> List.of(new Change.RemoveSnapshots(Set.of(head(table).id()))));
    assertThat(files(commit(table, Step.COPY_UPDATE.plan(table, 1, SERIALIZABLE, "x"))))
        .containsExactly("b", "data-x");
  }

  @Test
  void aStagedSnapshotThatExpiredMeanwhileIsNotPublished() {
    Table table =
        commit(
            append(create(2), data("a", 1)),
            Operation.append(List.of(data("b", 2))).stageOnly(true));
    Snapshot staged = table.metadata().snapshots().get(1);
    Committer.alter(table, now -> List.of(new Change.RemoveSnapshots(Set.of(staged.id()))));
    Operation.Builder pick =
        Operation.append(List.of(data("b", 2))).summary(Publications.summary(staged));
    assertFails(CONFLICT, () -> commit(table, pick)).withMessageContaining("expired");
  }

  @Test
  void aRollbackPastTheSnapshotReadFailsTheCommit() {
    Table first = append(create(2), START.get(0));
    Table second = append(first, START.get(1));
    Committer.alter(
        second, now -> List.of(new Change.SetRef(Ref.MAIN, Ref.branch(head(first).id()))));
    assertFails(CONFLICT, () -> commit(second, Step.COPY_UPDATE.plan(second, 1, SNAPSHOT, "x")))
        .withMessageContaining("rolled back");
  }

  @Test
  void compactionFailsWhereANewEqualityDeleteWouldMissItsOutput() {
    Table table = commit(create(2), Operation.append(START));
    Table respecified = Committer.alter(table, now -> Changes.spec(now, edit -> edit.drop("p")));
    commit(table, Step.EQUALITY_DELETE.plan(table, 1, SNAPSHOT, "x"));

    List<ContentFile> elsewhere = List.of(data("c", Partition.of(1), 0));
    assertFails(
        CONFLICT, () -> commit(respecified, Operation.rewrite(head(table), START, elsewhere)));
    assertFails(
        CONFLICT,
        () -> commit(table, Step.COMPACT.plan(table, 1, SNAPSHOT, "y").dataSequenceNumber(null)));
  }

  @Test
  void aMetadataDeleteFailsOnANewFileThatMatchesInPart() {
    Table table = append(create(2), data("a", 1));
    Table other = append(table, data("b", Partition.of(0, 1), 5));
    assertFails(CONFLICT, () -> commit(table, Operation.deleteWhere(ID.lessThan(10))))
        .withMessageContaining("snapshot " + head(other).id());
  }

  @Test
  void positionDeletesForManyFilesNeedAllOfThem() {
    Table table = commit(create(2), Operation.append(START));
    ContentFile unscoped = deletes(2, "d", START.get(0)).withPaths("d", null);
    commit(table, Step.COMPACT.plan(table, 1, SNAPSHOT, "x"));
    assertFails(
        CONFLICT,
        () ->
            commit(
                table,
                Operation.changeRows(Read.of(head(table), Truth.TRUE, SNAPSHOT))
                    .add(List.of(unscoped))
                    .referencing(List.of("a"))));
  }

  @Test
  void twoRewritesOfOneDeleteFileDoNotBothLand() {
    Table start = commit(create(2), Operation.append(START));
    List<ContentFile> old = List.of(deletes(2, "deletes-x", START.get(0)));
    Table table = commit(start, Step.VECTOR_DELETE.plan(start, 1, SNAPSHOT, "x"));
    Table won =
        commit(table, Operation.rewrite(head(table), old, List.of(deletes(2, "y", START.get(0)))));
    assertFails(
            CONFLICT,
            () ->
                commit(
                    table,
                    Operation.rewrite(head(table), old, List.of(deletes(2, "z", START.get(0))))))
        .withMessageContaining("snapshot " + head(won).id());
  }

  @Test
  void anUpgradeMeanwhileRefusesPositionDeleteFilesButNotData() {
    Table table = commit(create(2), Operation.append(START));
    Committer.alter(table, now -> Changes.properties(now, Map.of("format-version", "3"), Set.of()));
    assertFails(CONFLICT, () -> commit(table, Step.VECTOR_DELETE.plan(table, 1, SNAPSHOT, "x")))
        .withMessageContaining("version 3");
    assertThat(head(append(table, data("c", 1))).addedRows()).isEqualTo(30);
  }

  @Test
  void wideningAPartitionColumnMeanwhileFailsAnOverwriteInsteadOfDuplicating() {
    Table table = commit(create(2), Operation.append(START));
    Committer.alter(
        table, now -> Changes.schema(now, edit -> edit.widen(List.of("p"), Primitive.LONG)));
    assertFails(CONFLICT, () -> commit(table, Operation.replacePartitions(List.of(data("c", 1)))))
        .withMessageContaining("column p");
  }

  @Test
  void writersThatAddColumnsConflictUnlessTheyAddTheSame() {
    Table table = create(2);
    append(withColumn(table, "x"), data("a", 1));
    append(withColumn(table, "x"), data("b", 1));
    assertFails(CONFLICT, () -> append(withColumn(table, "y"), data("c", 1)))
        .withMessageContaining("schema");
    assertThat(files(table)).containsExactly("a", "b");
    assertThat(table.refresh().metadata().schemas()).hasSize(2);
  }

  @Test
  void aBranchDroppedMeanwhileIsNotMadeAgainFromMain() {
    Table table = commit(create(2), Operation.append(START).branch("side"));
    Committer.alter(table, now -> List.of(new Change.RemoveRef("side")));
    assertFails(CONFLICT, () -> commit(table, Operation.append(List.of()).branch("side")))
        .withMessageContaining("dropped");
  }

  @Test
  void wideningAColumnOfAFilterMeanwhileFailsTheCommit() {
    Table table = commit(create(2), Operation.append(START));
    Committer.alter(
        table, now -> Changes.schema(now, edit -> edit.widen(List.of("p"), Primitive.LONG)));
    assertFails(CONFLICT, () -> commit(table, Operation.deleteWhere(P.equal(1))))
        .withMessageContaining("column p");
    assertFails(
            CONFLICT,
            () ->
                commit(table, Operation.changeRows(Read.of(head(table), P.equal(1), SERIALIZABLE))))
        .withMessageContaining("column p");
  }

  @Test
  void anOverwriteDoesNotEraseNewRowsOutsideWhatItRead() {
    Table table = commit(create(2), Operation.append(START));
    append(table, data("new", 2));
    Operation.Builder overwrite =
        Operation.overwrite(P.equal(2), List.of(data("c", 2)))
            .read(Read.of(head(table), P.equal(1), SERIALIZABLE));
    assertFails(CONFLICT, () -> commit(table, overwrite)).withMessageContaining("new");
  }

  @Test
  void filesAreNotAddedUnderASpecWhoseIdHasPassedToAnother() {
    Table table = Committer.alter(create(2), now -> Changes.spec(now, edit -> edit.drop("p")));
    Committer.alter(
        table, now -> List.of(new Change.SetDefaultSpec(0), new Change.RemoveSpecs(Set.of(1))));
    Committer.alter(
        table, now -> Changes.spec(now, edit -> edit.add(List.of("id"), Plain.IDENTITY, null)));
    assertFails(CONFLICT, () -> append(table, data("a", Partition.of(1), 0)))
        .withMessageContaining("spec 1");
  }

  @Test
  void manifestsOfVersionOneAreNotAddedAfterAnUpgrade() {
    Table table = append(append(create(1), START.get(0)), START.get(1));
    Committer.alter(table, now -> List.of(new Change.UpgradeFormatVersion(2)));
    assertFails(CONFLICT, () -> new ManifestRewrite(table, 0, bytes -> Workers.LOCAL).run(false))
        .withMessageContaining("version 2");
    assertThat(files(table)).containsExactly("a", "b");
  }

  @Test
  void rowsThatWereGivenIdsMeanwhileAreNotReplacedByCopiesWithout() {
    Table table =
        Committer.alter(
            commit(create(2), Operation.append(START)),
            now -> List.of(new Change.UpgradeFormatVersion(3)));
    append(table, data("c", 2));
    assertFails(CONFLICT, () -> commit(table, Step.COMPACT.plan(table, 1, SNAPSHOT, "x")))
        .withMessageContaining("version 3");
  }

  @Test
  void aSnapshotIsPickedOnceEvenIfItsFilesAreGoneOrItsFirstPickHasExpired() {
    Table table =
        commit(
            append(create(2), START.get(0)), Operation.append(START.subList(1, 2)).stageOnly(true));
    Snapshot staged = table.metadata().snapshots().get(1);
    long picked = CherryPick.run(append(table, data("c", 1)), staged);
    Table later = append(table, data("d", 1));
    commit(table, Operation.deleteWhere(Truth.TRUE));
    assertFails(CONFLICT, () -> CherryPick.run(table.refresh(), staged))
        .withMessageContaining("already published");
    assertFails(CONFLICT, () -> CherryPick.run(table.refresh(), head(table)))
        .withMessageContaining("already published");

    Table forgetful =
        Committer.alter(
            table,
            now ->
                List.of(
                    new Change.SetRef(Ref.MAIN, Ref.branch(head(later).id())),
                    new Change.RemoveSnapshots(Set.of(picked))));
    assertFails(CONFLICT, () -> CherryPick.run(forgetful, staged))
        .withMessageContaining("already added b");
  }

  @Test
  void aWapIdThatMainHasPassedThroughIsNotPublishedAgain() {
    Table table = commit(create(2), Operation.append(START).summary(Map.of("wap.id", "w")));
    assertFails(
            CONFLICT,
            () ->
                commit(
                    table,
                    Operation.append(List.of(data("c", 1)))
                        .summary(Map.of("published-wap-id", "w"))))
        .withMessageContaining("wap.id w");
  }

  private static Table withColumn(Table table, String name) {
    return table.stage(
        Changes.schema(
            table.metadata(), edit -> edit.add(List.of(), Field.optional(0, name, Primitive.INT))));
  }
}

package dev.serac.catalog;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.commit;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.files;
import static dev.serac.commit.Fixtures.head;
import static dev.serac.error.SeracException.Kind.COMMIT_UNKNOWN;
import static dev.serac.error.SeracException.Kind.CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.error.SeracException;
import dev.serac.filter.Truth;
import dev.serac.maintain.BranchMoves;
import dev.serac.maintain.CherryPick;
import dev.serac.maintain.expire.Expiry;
import dev.serac.maintain.expire.Retention;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.SchemaEditor;
import dev.serac.storage.Workers;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

/** What every catalog does when another commit lands between a commit's checks and its swap. */
public interface RaceContract {
  Retention ALL_BUT_HEADS = new Retention(Long.MAX_VALUE, 1, Set.of(), false);

  /** A new, empty table of {@link dev.serac.commit.Fixtures}, in format version 2. */
  Table racedTable();

  /** Whether a request that arrives after another commit is refused. */
  default boolean refusesLateRequests() {
    return true;
  }

  @Test
  default void aWriteIsRebuiltOnItsRival() {
    Table table = append(racedTable(), data("a", 1));
    Snapshot first = head(table);
    Table second = append(table, data("b", 1));
    append(overtaken(second, () -> BranchMoves.rollBack(table, first.id())), data("c", 1));
    assertThat(files(table)).containsExactly("a", "c");
  }

  @Test
  default void aLostRequestIsSentAgainOnceARivalHasTakenItsPlace() {
    Table table =
        Committer.alter(
            append(racedTable(), data("a", 1)),
            now ->
                List.of(new Change.SetProperties(Map.of("commit.status-check.num-retries", "0"))));
    Table unlucky =
        atFirstSwap(
            table,
            proposal -> {
              append(table, data("rival", 1));
              return new Outcome.Unknown(new IOException("timed out"));
            });
    if (refusesLateRequests()) {
      assertThat(files(append(unlucky, data("b", 1)))).containsExactly("a", "b", "rival");
    } else {
      assertFails(COMMIT_UNKNOWN, () -> append(unlucky, data("b", 1)));
    }
  }

  @Test
  default void aCommitThatLandedAndExpiredBeforeItsRefusalIsNotRepeated() {
    Table table = append(racedTable(), data("a", 1));
    Table resent =
        atFirstSwap(
            table,
            proposal -> {
              table.catalog().swap(proposal);
              append(table, data("later", 1));
              expire(table, proposal.snapshot().orElseThrow());
              return new Outcome.Rejected();
            });
    assertThat(files(append(resent, data("b", 1)))).containsExactly("a", "b", "later");
  }

  @Test
  default void aCherryPickDoesNotOutliveItsSource() {
    Table start = append(racedTable(), data("a", 1));
    Snapshot staged =
        Committer.commit(start, Operation.append(List.of(data("b", 1))).stageOnly(true).build())
            .snapshot();
    Table table = append(start, data("c", 1));
    assertFails(
            CONFLICT, () -> CherryPick.run(overtaken(table, () -> expire(table, staged)), staged))
        .withMessageContaining("expired");
    assertThat(files(table)).containsExactly("a", "c");
  }

  @Test
  default void aCherryPickLeavesNoRefBehind() {
    Table start = append(racedTable(), data("a", 1));
    Snapshot staged =
        Committer.commit(start, Operation.append(List.of(data("b", 1))).stageOnly(true).build())
            .snapshot();
    CherryPick.run(append(start, data("c", 1)), staged);
    assertThat(files(start)).containsExactly("a", "b", "c");
    assertThat(start.refresh().metadata().refs()).containsOnlyKeys(Ref.MAIN);
  }

  @Test
  default void aNewBranchDoesNotStartFromASnapshotThatHasExpired() {
    Table first = append(racedTable(), data("a", 1));
    Table second = append(first, data("b", 1));
    Runnable rival =
        () -> {
          BranchMoves.rollBack(second, head(first).id());
          expire(second, head(second));
        };
    Table after =
        commit(overtaken(second, rival), Operation.append(List.of(data("c", 1))).branch("side"));
    assertThat(files(after, after.metadata().head("side").orElseThrow())).containsExactly("a", "c");
  }

  @Test
  default void expirySparesWhatMainWasRolledBackTo() {
    Table first = append(racedTable(), data("a", 1));
    Table second = append(first, data("b", 1));
    expireAllButHeads(overtaken(second, () -> BranchMoves.rollBack(second, head(first).id())));
    assertThat(first.refresh().metadata().snapshots()).containsExactly(head(first));
    assertThat(first.storage().isFile(head(first).manifestList())).isTrue();
  }

  /** A REST catalog drops the tag, which expiry then reports. */
  @Test
  default void expiryKeepsTheFilesOfANewTag() {
    Table first = append(racedTable(), data("a", 1));
    Table second = append(first, data("b", 1));
    Change tag = new Change.SetRef("late", Ref.tag(head(first).id()));
    try {
      expireAllButHeads(overtaken(second, () -> Committer.alter(second, now -> List.of(tag))));
      assertThat(first.refresh().metadata().head("late")).contains(head(first));
    } catch (SeracException e) {
      assertThat(e).hasMessageContaining("late was made at snapshot " + head(first).id());
    }
    assertThat(first.storage().isFile(head(first).manifestList())).isTrue();
  }

  @Test
  default void expirySparesAFileThatAnotherEngineAddsAgainAfterItsCommit() {
    Table table = racedTable();
    ContentFile file = data(table.metadata().location() + "/data/a.parquet", 1);
    table.storage().write(file.path(), new byte[1]);
    Snapshot first = head(append(table, file));
    commit(table, Operation.deleteWhere(Truth.TRUE));
    LongFunction<Workers> slow =
        bytes -> {
          if (files(table).isEmpty()) {
            append(table, file);
          }
          return Workers.LOCAL;
        };
    new Expiry(table, ALL_BUT_HEADS, slow).run(false);
    assertThat(table.storage().isFile(first.manifestList())).isFalse();
    assertThat(table.storage().isFile(file.path())).isTrue();
  }

  @Test
  default void aReturnToAnEarlierSchemaKeepsANewColumn() {
    Table table = edit(racedTable(), schema -> schema.rename(List.of("ts"), "at"));
    Runnable rival =
        () -> edit(table, schema -> schema.add(List.of(), Field.optional(0, "x", Primitive.INT)));
    edit(overtaken(table, rival), schema -> schema.rename(List.of("at"), "ts"));
    assertThat(table.refresh().metadata().schema().columns())
        .extracting(Field::name)
        .endsWith("ts", "x");
  }

  private static Table edit(Table table, Consumer<SchemaEditor> edit) {
    return Committer.alter(table, now -> Changes.schema(now, edit));
  }

  private static void expire(Table table, Snapshot snapshot) {
    new Expiry(table, new Retention(0L, null, Set.of(snapshot.id()), false), bytes -> Workers.LOCAL)
        .run(false);
  }

  private static void expireAllButHeads(Table table) {
    new Expiry(table, ALL_BUT_HEADS, bytes -> Workers.LOCAL).run(false);
  }

  private static Table overtaken(Table table, Runnable rival) {
    return atFirstSwap(
        table,
        proposal -> {
          rival.run();
          return table.catalog().swap(proposal);
        });
  }

  private static Table atFirstSwap(Table table, Function<Proposal, Outcome> instead) {
    AtomicBoolean first = new AtomicBoolean(true);
    Object catalog =
        Proxy.newProxyInstance(
            Catalog.class.getClassLoader(),
            new Class<?>[] {Catalog.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("swap") && first.getAndSet(false)) {
                return instead.apply((Proposal) arguments[0]);
              }
              try {
                return method.invoke(table.catalog(), arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    return Table.loaded((Catalog) catalog, table.name(), table.storage(), table.metadata());
  }
}

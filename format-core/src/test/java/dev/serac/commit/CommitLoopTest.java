package dev.serac.commit;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.commit;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.commit.Fixtures.files;
import static dev.serac.commit.Fixtures.head;
import static dev.serac.error.SeracException.Kind.COMMIT_UNKNOWN;
import static dev.serac.error.SeracException.Kind.CONFLICT;
import static dev.serac.error.SeracException.Kind.IO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Outcome;
import dev.serac.catalog.Proposal;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.maintain.orphans.OrphanRemoval;
import dev.serac.maintain.orphans.OrphanSearch;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.storage.Environment;
import dev.serac.storage.FileInfo;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class CommitLoopTest extends InMemory {
  /** The clock stands still, and pauses take no time. */
  private static Environment at(long millis) {
    return new Environment(() -> Instant.ofEpochMilli(millis), new Random(), pause -> {}, true);
  }

  private static SeracException lost() {
    return SeracException.io("reach", "the store", new IOException("connection reset"));
  }

  /** Replaces the next few calls of one kind; what the replacement itself calls is left alone. */
  private void intercept(String wanted, int times, Function<Supplier<Object>, Object> replacement) {
    storage.hook(
        (verb, path, call) -> {
          if (!verb.equals(wanted)) {
            return call.get();
          }
          storage.hook(MemoryStorage.NO_HOOK);
          try {
            return replacement.apply(call);
          } finally {
            if (times > 1) {
              intercept(wanted, times - 1, replacement);
            }
          }
        });
  }

  private void loseRaces(Table table, int times) {
    AtomicInteger rivals = new AtomicInteger();
    intercept(
        "publish",
        times,
        call -> {
          append(table, data("rival" + rivals.incrementAndGet(), 2));
          return call.get();
        });
  }

  @Test
  void aLostReplyIsResolvedByLookingEvenBehindALaterCommit() {
    Table table = create(2);
    intercept(
        "publish",
        1,
        call -> {
          assertThat(call.get()).isEqualTo(true);
          append(table, data("later", 1));
          throw lost();
        });
    Commit commit = Committer.commit(table, Operation.append(List.of(data("a", 1))).build());

    assertThat(commit.snapshot()).isEqualTo(commit.table().metadata().snapshots().get(0));
    assertThat(files(table)).containsExactly("a", "later");
  }

  @Test
  void aLostReplyToAMetadataChangeIsResolvedToo() {
    Table table = create(2);
    intercept(
        "publish",
        1,
        call -> {
          assertThat(call.get()).isEqualTo(true);
          throw lost();
        });
    Table altered =
        Committer.alter(
            table,
            now ->
                Changes.schema(
                    now, edit -> edit.add(List.of(), Field.optional(0, "x", Primitive.INT))));
    assertThat(altered.metadata().schema().columns()).hasSize(4);
  }

  @Test
  void aRequestStillInFlightIsUnknownAndKeepsItsFiles() {
    Table table = create(2);
    List<Supplier<Object>> inFlight = new ArrayList<>();
    intercept(
        "publish",
        1,
        call -> {
          inFlight.add(call);
          throw lost();
        });
    assertFails(COMMIT_UNKNOWN, () -> at(0).call(() -> append(table, data("a", 1))))
        .withMessageContaining("memory.db.t");

    assertThat(inFlight.get(0).get()).isEqualTo(true);
    Manifests.clearCache();
    assertThat(files(table)).containsExactly("a");
  }

  @Test
  void aRejectionCausedByItsOwnFirstTryChangesNothingMore() {
    Table table = create(2);
    intercept(
        "publish",
        1,
        call -> {
          assertThat(call.get()).isEqualTo(true);
          append(table, data("later", 1));
          return call.get();
        });
    Table after = append(table, data("a", 1));

    Manifests.clearCache();
    assertThat(files(table)).containsExactly("a", "later");
    assertThat(after.metadata().snapshots()).hasSize(2);
  }

  @Test
  void aCreationWhoseReplyIsLostOrRepeatedSucceeds() {
    intercept("publish", 1, call -> call.get().equals(call.get()));
    assertThat(
            files(
                append(catalog.stageCreate(TableName.of("db", "u"), definition(2)), data("a", 1))))
        .containsExactly("a");
    intercept("publish", 1, call -> call.get().equals(call.get()));
    assertThat(create(2).metadata().metadataFile()).endsWith("v1.metadata.json");
  }

  @Test
  void aCommitGoesOnWhenExpiryDeletesTheVersionThatItBuildsOn() {
    Table table = append(create(2), data("a", 1));
    storage.hook(
        (verb, path, call) -> {
          if (path.equals(head(table).manifestList())) {
            storage.hook(MemoryStorage.NO_HOOK);
            append(table, data("rival", 1));
            storage.delete(List.of(path));
            Manifests.clearCache();
          }
          return call.get();
        });
    Manifests.clearCache();
    assertThat(files(append(table, data("b", 1)))).containsExactly("a", "b", "rival");
  }

  @Test
  void aVersionThatEscapedPruningIsNeitherLoadedNorSucceeded() {
    Table table =
        create(
            definition(2)
                .withProperties(
                    Map.of(
                        "write.metadata.delete-after-commit.enabled",
                        "true",
                        "write.metadata.previous-versions-max",
                        "1")));
    String first = table.metadata().metadataFile();
    byte[] content = storage.readAll(first, Storage.UNKNOWN_LENGTH);
    List.of("a", "b", "c").forEach(file -> append(table, data(file, 1)));
    storage.write(first, content);
    storage.overwrite(table.metadata().metadataPath("version-hint.text"), new byte[] {'1'});

    assertThat(files(table)).containsExactly("a", "b", "c");
    assertThat(catalog.swap(Proposal.of(table, List.of(), 0, () -> {})))
        .isNotInstanceOf(Outcome.Committed.class);
  }

  @Test
  void orphanRemovalLeavesNoGapAfterAStaleHint() {
    Table table =
        create(definition(2).withProperties(Map.of("write.metadata.previous-versions-max", "1")));
    List.of("a", "b", "c", "d").forEach(file -> append(table, data(file, 1)));
    storage.overwrite(table.metadata().metadataPath("version-hint.text"), new byte[] {'2'});
    assertThat(
            new OrphanRemoval(table, OrphanSearch.olderThan(Long.MAX_VALUE), bytes -> Workers.LOCAL)
                .run(false))
        .extracting(FileInfo::name)
        .containsExactly("v1.metadata.json");
  }

  @Test
  void aTableThatIsDroppedDuringACommitDoesNotComeBack() {
    Table table = create(2);

    catalog.drop(table.name());
    assertThat(catalog.swap(Proposal.of(table, List.of(), 0, () -> {})))
        .isInstanceOf(Outcome.Rejected.class);
    assertThat(catalog.find(table.name())).isEmpty();
  }

  @Test
  void nothingEscapesOnceTheSwapHasSucceeded() {
    Table table = create(2);
    intercept(
        "overwrite",
        1,
        call -> {
          throw new OutOfMemoryError();
        });
    assertThat(files(append(table, data("a", 1)))).containsExactly("a");
  }

  @Test
  void aFailedUploadLeavesTheTableAndItsFolderAsTheyWere() {
    Table table = create(2);
    Set<String> before = storage.paths();
    storage.hook(
        (verb, path, call) -> {
          if (verb.equals("write") && path.contains("snap-")) {
            throw lost();
          }
          return call.get();
        });
    assertFails(IO, () -> append(table, data("a", 1)));
    assertThat(storage.paths()).isEqualTo(before);
  }

  @Test
  void eachAttemptTakesNewNumbersAndLeavesNoLitter() {
    Table table = create(3);
    loseRaces(table, 30);
    Table after = append(table, data("a", 1));

    Manifests.clearCache();
    assertThat(files(table)).hasSize(31);
    assertThat(head(after).sequenceNumber()).isEqualTo(31);
    assertThat(head(after).firstRowId()).isEqualTo(300);
    assertThat(storage.paths()).filteredOn(path -> path.endsWith(".avro")).hasSize(62);
  }

  @Test
  void aSetNumberOfRetriesIsHonoured() {
    Table table = create(definition(2).withProperties(Map.of("commit.retry.num-retries", "2")));
    loseRaces(table, 3);
    assertFails(CONFLICT, () -> append(table, data("a", 1))).withMessageContaining("3 times");
    assertThat(storage.paths()).filteredOn(path -> path.endsWith(".avro")).hasSize(6);
    loseRaces(table, 2);
    assertThat(files(append(table, data("a", 1)))).contains("a");
  }

  @Test
  void retriesEndWithTheTimeBudget() {
    Table table =
        create(
            definition(2)
                .withProperties(
                    Map.of(
                        "commit.retry.min-wait-ms",
                        "400",
                        "commit.retry.total-timeout-ms",
                        "1000")));
    AtomicLong now = new AtomicLong();
    Environment simulated =
        new Environment(() -> Instant.ofEpochMilli(now.get()), new Random(1), now::addAndGet, true);
    loseRaces(table, 10);
    assertFails(CONFLICT, () -> simulated.call(() -> append(table)))
        .withMessageContaining("3 times");
  }

  @Test
  void aCatalogThatRefusesForNoReasonIsNotAskedForever() {
    Table table = create(2);
    intercept("publish", 100, call -> false);
    assertFails(CONFLICT, () -> append(table, data("a", 1)))
        .withMessageContaining("did not change");
  }

  @Test
  void aHintThatIsALittleBehindCostsNoListing() {
    Table table = append(append(create(2), data("a", 1)), data("b", 1));
    storage.overwrite(
        table.metadata().location() + "/metadata/version-hint.text", new byte[] {'1'});
    intercept(
        "list",
        1,
        call -> {
          throw lost();
        });

    assertThat(table.refresh().metadata().snapshots()).hasSize(2);
  }

  @Test
  void aSlowClockNeverMovesTimeBackwards() {
    Table table = append(create(2), data("a", 1));
    Table after = at(0).call(() -> append(table));
    assertThat(head(after).timestampMillis())
        .isEqualTo(head(table).timestampMillis())
        .isEqualTo(after.metadata().lastUpdatedMillis());
  }

  @Test
  void aSmallAppendTakesTenRequestsAndItsUploadsOverlap() {
    Table table = append(create(2), data("a", 1));
    List<String> calls = new CopyOnWriteArrayList<>();
    CyclicBarrier bothUploads = new CyclicBarrier(2);
    storage.hook(
        (verb, path, call) -> {
          calls.add(verb);
          if (verb.equals("write")) {
            meet(bothUploads);
          }
          return call.get();
        });
    append(table, data("b", 1));
    assertThat(calls)
        .containsExactlyInAnyOrder(
            "read",
            "read",
            "stat",
            "stat",
            "read",
            "write",
            "write",
            "publish",
            "stat",
            "overwrite");
  }

  private static void meet(CyclicBarrier barrier) {
    try {
      barrier.await(1, TimeUnit.MINUTES);
    } catch (Exception e) {
      throw new AssertionError("The uploads did not overlap.", e);
    }
  }

  @Test
  void aMarkedWriteLandsOnceThroughRacesExpiryAndReplacement() {
    Table table = create(2);
    Marker marker = new Marker("job 1", 7);
    intercept(
        "publish",
        1,
        call -> {
          commit(table, Operation.append(List.of(data("twin", 1))).marker(marker));
          return call.get();
        });
    Operation again = Operation.append(List.of(data("a", 1))).marker(marker).build();
    Commit beaten = Committer.commit(table, again);
    assertThat(beaten.snapshot()).isNull();
    assertThat(files(table)).containsExactly("twin");

    append(beaten.table().stageReplace(definition(2)), data("b", 1));
    Committer.alter(
        table, now -> List.of(new Change.RemoveSnapshots(Set.of(head(beaten.table()).id()))));
    Committer.commit(table.refresh().stageReplace(definition(2)), again);
    commit(table, Operation.append(List.of(data("older", 1))).marker(new Marker("job 1", 6)));
    commit(table, Operation.append(List.of(data("newer", 1))).marker(new Marker("job 1", 8)));
    assertThat(files(table)).containsExactly("b", "newer");
  }

  @Test
  void theLongestSilentApplicationIsForgottenFirst() {
    Table table = create(definition(2).withProperties(Map.of("serac.txn-limit", "2")));
    AtomicLong now = new AtomicLong();

    for (String application : List.of("a", "b", "a", "c")) {
      Marker marker = new Marker(application, now.incrementAndGet());
      at(now.get())
          .call(() -> commit(table, Operation.replacePartitions(List.of()).marker(marker)));
    }
    assertThat(table.refresh().metadata().settings().under("serac.txn."))
        .containsOnlyKeys("a", "c");
  }
}

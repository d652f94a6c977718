package dev.serac.servers.catalog;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.commit;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.commit.Fixtures.files;
import static dev.serac.commit.Fixtures.head;
import static dev.serac.error.SeracException.Kind.COMMIT_UNKNOWN;
import static dev.serac.error.SeracException.Kind.CORRUPT;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;
import static dev.serac.error.SeracException.Kind.IO;
import static dev.serac.error.SeracException.Kind.UNSUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Outcome;
import dev.serac.catalog.Proposal;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.loopback.RestServer.Answer;
import dev.serac.loopback.RestServer.Call;
import dev.serac.metadata.Change;
import dev.serac.metadata.Ref;
import dev.serac.storage.Environment;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestProtocolTest extends RestTest {
  private static final String TABLE = ".*/tables/t";

  private long commitsSent() {
    return server.calls.stream().filter(call -> call.is("POST", TABLE)).count();
  }

  /** Puts a fault in the way of the next commit. */
  private void onNextCommit(Function<Function<Call, Answer>, Function<Call, Answer>> fault) {
    AtomicBoolean pending = new AtomicBoolean(true);
    server.useFront(
        (call, catalog) ->
            call.is("POST", TABLE) && pending.getAndSet(false)
                ? fault.apply(catalog).apply(call)
                : catalog.apply(call));
  }

  @Test
  void theServersOverridesBeatTheUsersSettingsWhichBeatItsDefaults() {
    server.useFront(
        (call, catalog) ->
            call.is("GET", "v1/config")
                ? Answer.ok(
                    Map.of(
                        "defaults",
                            Map.of("table-default.a", "server", "table-default.b", "server"),
                        "overrides", Map.of("prefix", "main%7Cw/" + call.query().get("warehouse"))))
                : catalog.apply(call.at(call.path().replace("main%7Cw/my%20lake/", ""))));
    Catalog catalog =
        open(
            "warehouse",
            "my lake",
            "prefix",
            "mine",
            "table-default.b",
            "user",
            "header.X-Team",
            "a");

    assertThat(createTable(catalog).metadata().properties())
        .containsEntry("a", "server")
        .containsEntry("b", "user");
    assertThat(server.calls.get(1).path()).startsWith("v1/main%7Cw/my%20lake/namespaces");
    assertThat(server.calls)
        .allSatisfy(call -> assertThat(call.headers()).containsEntry("X-Team", "a"));
  }

  @Test
  void namesStayTextInPathsAndQueries() {
    Catalog catalog = open();
    List<String> nested = List.of(name.namespace().get(0), "a b+c%");
    TableName odd = new TableName(nested, "日本 ?#&");
    catalog.createNamespace(nested, Map.of());
    catalog.create(odd, definition(2));

    assertThat(catalog.tables(nested)).containsExactly(odd);
    assertThat(catalog.namespaces(name.namespace())).containsExactly(nested);
    assertThat(catalog.namespaces(nested)).isEmpty();
    assertThat(catalog.drop(odd)).isTrue();
    assertThat(lastCall().path()).endsWith("%2Ea%20b%2Bc%25/tables/%E6%97%A5%E6%9C%AC%20%3F%23%26");
    // This server names a separator of its own, and the protocol's default is another.
    server.useFront((call, next) -> Answer.ok(Map.of()));
    open().findNamespace(List.of("x", "y"));
    assertThat(lastCall().path()).endsWith("/x%1Fy");
    assertFails(INVALID_INPUT, () -> open().dropNamespace(List.of("x\u001Fy")))
        .withMessageContaining("nested");
  }

  @Test
  void pagingStartsWithAnEmptyTokenAndGoesOnPastAnEmptyPage() {
    Catalog catalog = open();
    Map<String, Object> pages =
        Map.of(
            "", Map.of("namespaces", List.of(List.of("a")), "next-page-token", "1 &"),
            "1 &", Map.of("namespaces", List.of(), "next-page-token", "2"),
            "2", Map.of("namespaces", List.of(List.of("b"))));
    server.useFront((call, next) -> Answer.ok(pages.get(call.query().get("pageToken"))));
    assertThat(catalog.namespaces(List.of())).containsExactly(List.of("a"), List.of("b"));

    server.useFront((call, next) -> Answer.ok(pages.get("")));
    assertFails(CORRUPT, () -> catalog.namespaces(List.of())).withMessageContaining("same page");
  }

  @Test
  void aReadIsRepeatedWhileTheServerIsBusy() {
    AtomicBoolean busy = new AtomicBoolean(true);
    server.useFront(
        (call, catalog) ->
            busy.getAndSet(false) ? Answer.error(503, "Busy", "") : catalog.apply(call));
    open();
    assertThat(server.calls).extracting(Call::path).containsExactly("v1/config", "v1/config");
  }

  @ParameterizedTest
  @ValueSource(ints = {500, 502, 503, 504, 409})
  void aCommitThatLandedDespiteAnErrorIsFoundAndNotSentAgain(int status) {
    Table table = createTable(open());
    onNextCommit(catalog -> catalog.andThen(applied -> Answer.error(status, "Proxy", "")));

    assertThat(files(append(table, data("a", 1)))).containsExactly("a");
    assertThat(commitsSent()).isEqualTo(1);
  }

  @Test
  void aCommitThatMayStillBeOnItsWayIsUnknown() {
    Table table = createTable(open());
    onNextCommit(catalog -> call -> Answer.error(503, "Busy", ""));
    assertFails(COMMIT_UNKNOWN, () -> append(table, data("a", 1)));

    Call late =
        server.calls.stream().filter(call -> call.is("POST", TABLE)).findFirst().orElseThrow();
    assertThat(server.handle(late).status()).isEqualTo(200);
    assertThat(files(table)).as("its files were kept").containsExactly("a");
  }

  @Test
  void aThrottledCommitWaitsAndGoesAgainUnderNoIdempotencyKey() {
    Table table = createTable(open());
    onNextCommit(catalog -> call -> Answer.error(429, "TooManyRequests", ""));
    List<Long> pauses = new ArrayList<>();
    Environment watched = new Environment(InstantSource.system(), new Random(), pauses::add, true);

    assertThat(files(watched.call(() -> append(table, data("a", 1))))).containsExactly("a");

    assertThat(pauses).startsWith(1000L);
    assertThat(commitsSent()).isEqualTo(2);
    assertThat(server.calls).noneMatch(call -> call.headers().containsKey("Idempotency-Key"));
  }

  @Test
  void aForbiddenCommitIsAClearFailure() {
    Table table = createTable(open());
    onNextCommit(catalog -> call -> Answer.error(403, "ForbiddenException", "read only"));
    assertFails(IO, () -> append(table, data("a", 1)))
        .withMessageContainingAll("403", "read only", name.toString());
  }

  @Test
  void aSequenceNumberUsedUpByAnotherBranchIsRetriedEvenIfCalledABadRequest() {
    Table table = createTable(open());
    onNextCommit(
        catalog ->
            call -> {
              commit(table, Operation.append(List.of(data("other", 1))).branch("side"));
              return Answer.error(400, "ValidationException", "Cannot add snapshot");
            });
    assertThat(head(append(table, data("a", 1))).sequenceNumber()).isEqualTo(2);
  }

  @Test
  void expiryIsRejectedIfATagHasMovedToTheSnapshot() {
    Table first = append(createTable(open()), data("a", 1));
    long old = head(first).id();
    Table second = append(first, data("b", 1));
    Table stale =
        Committer.alter(
            second, now -> List.of(new Change.SetRef("keep", Ref.tag(head(second).id()))));
    Committer.alter(stale, now -> List.of(new Change.SetRef("keep", Ref.tag(old))));

    List<Change> expiry = List.of(new Change.RemoveSnapshots(Set.of(old)));
    assertThat(stale.catalog().swap(Proposal.of(stale, expiry, 0, () -> {})))
        .isInstanceOf(Outcome.Rejected.class);
  }

  @Test
  void theServerPurgesOnlyIfAskedTo() {
    for (boolean onServer : List.of(true, false)) {
      Catalog catalog = open("rest-catalog-purge", "" + onServer);
      createTable(catalog);
      AtomicBoolean onClient = new AtomicBoolean();
      assertThat(catalog.purge(name, () -> onClient.set(true))).isTrue();
      assertThat(lastCall().query()).containsEntry("purgeRequested", "" + onServer);
      assertThat(onClient.get()).isNotEqualTo(onServer);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"scan-planning-mode=server", "s3.remote-signing-enabled=true"})
  void aTableThatNeedsWhatSeracLacksIsRefusedByName(String setting) {
    Catalog catalog = open();
    createTable(catalog);
    String[] pair = setting.split("=");
    server.useFront(
        (call, next) ->
            next.apply(call).edited(body -> body.putObject("config").put(pair[0], pair[1])));
    assertFails(UNSUPPORTED, () -> catalog.load(name)).withMessageContaining(pair[0]);
  }
}

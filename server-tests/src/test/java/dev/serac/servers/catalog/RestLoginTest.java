package dev.serac.servers.catalog;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;
import static dev.serac.error.SeracException.Kind.IO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Table;
import dev.serac.loopback.RestServer.Answer;
import dev.serac.loopback.RestServer.Call;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.junit.jupiter.api.Test;

class RestLoginTest extends RestTest {
  private final AtomicInteger valid = new AtomicInteger();

  private static String proof(Call call) {
    return call.headers().getOrDefault("Authorization", "");
  }

  /** Only the token issued last is valid. */
  private void requireTokens(String endpoint, int lifetimeSeconds) {
    server.useFront(
        (call, catalog) -> {
          if (call.is("POST", endpoint)) {
            return Answer.ok(
                Map.of(
                    "access_token",
                    "token-" + valid.incrementAndGet(),
                    "expires_in",
                    lifetimeSeconds));
          }
          return proof(call).equals("Bearer token-" + valid)
              ? catalog.apply(call)
              : Answer.error(401, "NotAuthorizedException", "not " + proof(call));
        });
  }

  @Test
  void aCredentialBuysOneTokenFromTheNamedServer() {
    requireTokens("login", 3600);
    createTable(
        open(
            "credential",
            "id:a:b &c",
            "scope",
            "ROLE:ALL",
            "audience",
            "lake",
            "oauth2-server-uri",
            server.url() + "/login"));

    assertThat(valid).hasValue(1);
    assertThat(server.calls.get(0).form())
        .isEqualTo(
            Map.of(
                "grant_type", "client_credentials",
                "client_id", "id",
                "client_secret", "a:b &c",
                "scope", "ROLE:ALL",
                "audience", "lake"));
  }

  @Test
  void aTokenRefusedInTheMiddleOfACommitIsReplaced() {
    requireTokens("v1/oauth/tokens", 3600);
    Table table = createTable(open("credential", "secret-only"));
    valid.incrementAndGet();

    assertThat(append(table, data("a", 1)).metadata().snapshots()).hasSize(1);
    assertThat(valid).hasValue(3);
  }

  @Test
  void aBareTokenIsExchangedBeforeItExpires() throws Exception {
    CompletableFuture<Call> exchange = new CompletableFuture<>();
    server.useFront(
        (call, catalog) ->
            call.is("POST", "v1/oauth/tokens") && exchange.complete(call)
                ? Answer.ok(Map.of("access_token", "second"))
                : catalog.apply(call));
    Catalog catalog = open("token", "first", "token-expires-in-ms", "4");

    assertThat(exchange.get(1, TimeUnit.MINUTES).form()).containsEntry("subject_token", "first");
    catalog.namespaces(List.of());
    assertThat(proof(lastCall())).isEqualTo("Bearer second");
  }

  @Test
  void aTablesOwnTokenIsUsedForItsCommits() {
    Catalog catalog = open("token", "of-the-catalog");
    createTable(catalog);
    server.useFront(
        (call, next) ->
            next.apply(call).edited(body -> body.putObject("config").put("token", "of-the-table")));
    append(catalog.load(name), data("a", 1));

    assertThat(proof(lastCall())).isEqualTo("Bearer of-the-table");
  }

  @Test
  void basicLoginSendsTheUserAndPasswordAndQuotesNeither() {
    Catalog basic =
        open(
            "rest.auth.type",
            "Basic",
            "rest.auth.basic.username",
            "ann",
            "rest.auth.basic.password",
            "pä:ss");
    assertThat(Base64.getDecoder().decode(proof(lastCall()).substring("Basic ".length())))
        .asString(StandardCharsets.UTF_8)
        .isEqualTo("ann:pä:ss");

    server.useFront((call, next) -> Answer.error(401, "NotAuthorizedException", proof(call)));
    assertFails(IO, () -> basic.namespaces(List.of())).withMessageContaining("Basic ***");
  }

  @Test
  void noErrorQuotesASecret() {
    requireTokens("v1/oauth/tokens", 3600);
    Catalog loggedIn = open("credential", "id:secret");
    server.useFront((call, catalog) -> Answer.error(403, "ForbiddenException", proof(call)));
    assertFails(IO, () -> loggedIn.namespaces(List.of())).withMessageNotContaining("token-1");

    requireTokens("none", 0);
    assertFails(IO, () -> open("token", "hunter2"))
        .withMessageContainingAll("401", "credential or token")
        .withMessageNotContaining("hunter2");
    assertFails(INVALID_INPUT, () -> open("token", "hunter2\nX: y"))
        .withMessageNotContaining("hunter2");
    assertFails(INVALID_INPUT, () -> open("uri", "http://ann:hunter2@no host"))
        .withMessageNotContaining("hunter2");
    server.useFront(
        (call, catalog) ->
            new Answer(
                400,
                "{\"error\": \"invalid_client\", \"error_description\": \"%s\"}"
                    .formatted(call.form().get("client_secret"))));
    assertFails(INVALID_INPUT, () -> open("credential", "id:hunter2"))
        .withMessageContaining("invalid_client")
        .withMessageNotContaining("hunter2");
  }

  @Test
  void sigV4SignsWhatIsSentAndMovesTheToken() {
    Catalog catalog =
        open(
            "rest.sigv4-enabled", "true",
            "rest.signing-name", "glue",
            "rest.signing-region", "eu-west-1",
            "rest.access-key-id", "AKID",
            "rest.secret-access-key", "signing-secret",
            "token", "inner",
            "warehouse", "a:b c");
    catalog.createNamespace(List.of("a b"), Map.of());
    catalog.tables(List.of("a b"));

    assertThat(server.calls)
        .hasSize(3)
        .allSatisfy(
            call -> {
              assertThat(proof(call)).contains("Credential=AKID/", "Signature=" + signature(call));
              assertThat(call.headers()).containsEntry("Original-Authorization", "Bearer inner");
            });
  }

  /** What an AWS endpoint computes from the request that reaches it. */
  private static String signature(Call call) {
    String signed = proof(call).replaceFirst(".*SignedHeaders=([^,]+),.*", "$1");
    String canonical =
        String.join(
            "\n",
            call.method(),
            "/" + call.path().replace("%", "%25"),
            call.query().entrySet().stream()
                .map(
                    pair ->
                        pair.getKey()
                            + "="
                            + pair.getValue().replace(":", "%3A").replace(" ", "%20"))
                .collect(Collectors.joining("&")),
            Stream.of(signed.split(";"))
                .map(header -> header + ":" + call.headers().get(header) + "\n")
                .collect(Collectors.joining()),
            signed,
            DigestUtils.sha256Hex(call.body()));
    String time = call.headers().get("X-Amz-Date");
    List<String> scope = List.of(time.substring(0, 8), "eu-west-1", "glue", "aws4_request");
    byte[] key = "AWS4signing-secret".getBytes(StandardCharsets.UTF_8);
    for (String part : scope) {
      key = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(part);
    }
    return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key)
        .hmacHex(
            String.join(
                "\n",
                "AWS4-HMAC-SHA256",
                time,
                String.join("/", scope),
                DigestUtils.sha256Hex(canonical)));
  }
}

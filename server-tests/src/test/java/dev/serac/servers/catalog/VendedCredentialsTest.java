package dev.serac.servers.catalog;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.files;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Table;
import dev.serac.loopback.Relay;
import dev.serac.loopback.RestServer;
import dev.serac.loopback.RestServer.Answer;
import dev.serac.loopback.Seaweed;
import dev.serac.schema.Json;
import dev.serac.servers.Servers;
import dev.serac.settings.Settings;
import dev.serac.storage.Storage;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The client has no S3 keys of its own. */
@Tag("external")
class VendedCredentialsTest extends RestTest {
  private static final String WAREHOUSE = "s3://" + Seaweed.BUCKET + "/vended";
  private static final Relay S3 = Servers.seaweed().relay();

  private String endpoint = S3.url();
  private volatile Map<String, String> keys = keys(Seaweed.KEY, Long.MAX_VALUE);

  VendedCredentialsTest() {
    super(
        new Settings(Seaweed.sdkSettings(Servers.seaweed().directUrl()))
            .with(Map.of("warehouse", WAREHOUSE))
            .values());
  }

  private static Map<String, String> keys(String id, long expiresAt) {
    return Map.of(
        "s3.access-key-id",
        id,
        "s3.secret-access-key",
        Seaweed.SECRET,
        "s3.session-token-expires-at-ms",
        Long.toString(expiresAt));
  }

  private List<Map<String, Object>> grants() {
    return List.of(
        Map.of("prefix", "s3://", "config", keys("too-broad", Long.MAX_VALUE)),
        Map.of("prefix", WAREHOUSE, "config", keys));
  }

  private Table vendedTable(boolean inConfig, List<String> endpoints) {
    Map<String, String> where =
        Map.of(
            "s3.endpoint",
            endpoint,
            "s3.path-style-access",
            "true",
            "client.region",
            Seaweed.REGION);
    server.useFront(
        (call, catalog) -> {
          if (call.is("GET", "v1/config")) {
            return Answer.ok(Map.of("endpoints", endpoints));
          } else if (call.is("GET", ".*/credentials")) {
            return Answer.ok(Map.of("storage-credentials", grants()));
          }
          return catalog
              .apply(call)
              .edited(
                  body -> {
                    body.set(
                        "config",
                        Json.of(new Settings(where).with(inConfig ? keys : Map.of()).values()));
                    body.set("storage-credentials", Json.of(inConfig ? List.of() : grants()));
                  });
        });
    return createTable(open("token", "catalog-token"));
  }

  @Test
  void theKeysWithTheLongestPrefixAreUsed() {
    assertThat(files(append(vendedTable(false, List.of()), data("a", 1)))).containsExactly("a");
  }

  @Test
  void anExecutorRenewsExpiredKeysAtTheCredentialsEndpoint() {
    checkRenewal(
        false, List.of("GET /v1/{prefix}/namespaces/{namespace}/tables/{table}/credentials"));
    assertThat(lastCall().path()).endsWith("/tables/t/credentials");
  }

  @Test
  void withoutThatEndpointItLoadsTheTableAgain() {
    checkRenewal(true, List.of());
    assertThat(lastCall().path()).endsWith("/tables/t");
  }

  @Test
  void keysThatS3CallsExpiredAreRenewedAtOnce() {
    try (RestServer s3 = new RestServer(Map.of())) {
      s3.useFront(
          (call, unused) ->
              call.headers().get("Authorization").contains(Seaweed.OTHER_KEY)
                  ? new Answer(200, "content")
                  : new Answer(400, "<Error><Code>ExpiredToken</Code></Error>"));
      endpoint = s3.url();
      Table table = vendedTable(false, List.of());
      keys = keys(Seaweed.OTHER_KEY, Long.MAX_VALUE);

      assertThat(table.storage().readAll(WAREHOUSE + "/file", Storage.UNKNOWN_LENGTH))
          .asString()
          .isEqualTo("content");
      assertThat(s3.calls).hasSize(2);
    }
  }

  private void checkRenewal(boolean inConfig, List<String> endpoints) {
    keys = keys("expired", 1);
    Table table = vendedTable(inConfig, endpoints);
    Storage onExecutor = SerializationUtils.roundtrip(table.storage());
    keys = keys(Seaweed.OTHER_KEY, Long.MAX_VALUE);
    server.calls.clear();
    S3.takeRequests();

    onExecutor.write(table.metadata().location() + "/one", new byte[1]);
    onExecutor.write(table.metadata().location() + "/two", new byte[1]);

    assertThat(S3.takeRequests())
        .hasSize(2)
        .allMatch(request -> request.contains(Seaweed.OTHER_KEY));
    assertThat(server.calls).hasSize(1);
    assertThat(lastCall().headers()).containsEntry("Authorization", "Bearer catalog-token");
  }
}

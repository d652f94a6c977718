package dev.serac.servers.catalog;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.commit.Fixtures.files;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.commit.Committer;
import dev.serac.loopback.Program;
import dev.serac.loopback.Seaweed;
import dev.serac.metadata.Changes;
import dev.serac.servers.Servers;
import dev.serac.settings.Settings;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;

/**
 * A second opinion, from a REST catalog written in Go. It has no rename, register or namespace
 * properties, so it cannot take the whole contract.
 */
@Tag("external")
class SeaweedCatalogTest {
  private static final String TABLE_BUCKET = "tables";

  @BeforeAll
  static void createTableBucket() throws Exception {
    URI uri = URI.create(Servers.seaweed().directUrl() + "/buckets");
    String body = "{\"name\": \"" + TABLE_BUCKET + "\"}";
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri).PUT(HttpRequest.BodyPublishers.ofString(body));
    AwsV4HttpSigner.create()
        .sign(
            signing ->
                signing
                    .identity(AwsBasicCredentials.create(Seaweed.KEY, Seaweed.SECRET))
                    .request(
                        SdkHttpRequest.builder()
                            .method(SdkHttpMethod.PUT)
                            .uri(uri)
                            .putHeader("Content-Type", "application/x-amz-json-1.1")
                            .build())
                    .payload(ContentStreamProvider.fromUtf8String(body))
                    .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3tables")
                    .putProperty(AwsV4HttpSigner.REGION_NAME, Seaweed.REGION))
        .request()
        .forEachHeader(
            (header, values) -> {
              if (!header.equals("Host")) {
                request.header(header, values.get(0));
              }
            });
    HttpResponse<String> reply =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .build()
            .send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
  }

  private static Catalog open() {
    Settings settings =
        new Settings(Seaweed.sdkSettings(Servers.seaweed().directUrl()))
            .with(
                Map.of(
                    "type",
                    "rest",
                    "uri",
                    "http://" + Program.LOOPBACK + ":" + Servers.seaweed().catalogPort(),
                    "prefix",
                    TABLE_BUCKET,
                    "rest.auth.type",
                    "sigv4",
                    "rest.signing-name",
                    "s3",
                    "rest.access-key-id",
                    Seaweed.KEY,
                    "rest.secret-access-key",
                    Seaweed.SECRET));
    return Catalogs.open("seaweed", settings, Servers.HADOOP);
  }

  @Test
  void aTableIsCreatedChangedAndDropped() {
    Catalog catalog = open();
    TableName name = TableName.of("db", "events");
    catalog.createNamespace(name.namespace(), Map.of());
    Table table = append(append(catalog.create(name, definition(2)), data("a", 1)), data("b", 2));
    Committer.alter(table, now -> Changes.schema(now, edit -> edit.rename(List.of("ts"), "at")));

    assertThat(catalog.tables(name.namespace())).containsExactly(name);
    assertThat(files(table)).containsExactly("a", "b");
    assertThat(catalog.load(name).metadata().schema().require(3)).hasToString("at");
    assertThat(catalog.drop(name)).isTrue();
    assertThat(catalog.find(name)).isEmpty();
  }
}

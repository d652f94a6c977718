package dev.serac.servers.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.error.SeracException;
import dev.serac.loopback.Relay;
import dev.serac.loopback.Seaweed;
import dev.serac.servers.Servers;
import dev.serac.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What both ways to S3 must do. */
abstract class ObjectStoreContract extends StorageContract {
  final Relay relay = Servers.seaweed().relay();
  private final Function<String, Map<String, String>> settingsFor;

  ObjectStoreContract(Function<String, Map<String, String>> settingsFor, String scheme) {
    super(settingsFor.apply(Servers.seaweed().relay().url()), scheme + "://" + Seaweed.BUCKET);
    this.settingsFor = settingsFor;
  }

  /** A way to moto's S3, which checks no signature, so that a relay may edit requests. */
  static Relay motoWithBucket() throws IOException, InterruptedException {
    URI bucket = URI.create(Servers.moto().url() + "/" + Seaweed.BUCKET);
    HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .send(
            HttpRequest.newBuilder(bucket).PUT(HttpRequest.BodyPublishers.noBody()).build(),
            HttpResponse.BodyHandlers.discarding());
    return new Relay(Servers.moto().port());
  }

  @Test
  void aPublishWhoseReplyIsLostIsNotSentAgain() {
    storage.publish(folder + "/first", new byte[1]);
    relay.takeRequests();
    relay.loseReplyTo("^PUT \\S+/second");

    assertThatThrownBy(() -> storage.publish(folder + "/second", new byte[] {7}))
        .hasFieldOrPropertyWithValue("kind", SeracException.Kind.IO);
    assertThat(relay.takeRequests()).filteredOn(request -> request.contains("/second")).hasSize(1);
    assertThat(storage.readAll(folder + "/second", 1)).containsExactly(7);
  }

  @Test
  void aStoreThatIgnoresTheConditionIsRefusedUnlessThereIsOneWriter() throws Exception {
    Relay careless = motoWithBucket();
    careless.editEachRequest(request -> request.replace("If-None-Match:", "X-Ignored:"));
    Map<String, String> settings = settingsFor.apply(careless.url());
    String path = folder + "/v1.metadata.json";

    assertThatThrownBy(() -> open(settings, Map.of()).publish(path, new byte[1]))
        .hasMessageContainingAll(path, "If-None-Match", "single-writer=true");

    Storage alone = open(settings, Map.of("single-writer", "true"));
    assertThat(alone.list(folder)).isEmpty();
    assertThat(alone.publish(path, new byte[] {1})).isTrue();
    assertThat(alone.publish(path, new byte[] {2})).isFalse();
    assertThat(alone.readAll(path, 1)).containsExactly(1);
  }
}

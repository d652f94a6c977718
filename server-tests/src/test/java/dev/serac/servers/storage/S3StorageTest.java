package dev.serac.servers.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.loopback.Relay;
import dev.serac.loopback.Seaweed;
import dev.serac.servers.Servers;
import dev.serac.storage.InputFile;
import dev.serac.storage.OutputFile;
import dev.serac.storage.Storage;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.services.s3.S3Client;

@Tag("external")
public class S3StorageTest extends ObjectStoreContract {
  private static final Map<String, String> SMALL_PARTS =
      Map.of("s3.multipart.part-size-bytes", "5242880");

  S3StorageTest() {
    super(Seaweed::sdkSettings, "s3");
  }

  private Storage with(Map<String, String> overrides) {
    relay.takeRequests();
    return open(Seaweed.sdkSettings(relay.url()), overrides);
  }

  /** Leaves out stragglers from uploads that other tests abandoned. */
  private List<String> requests() {
    String own = folder.substring(folder.lastIndexOf('/')) + "/";
    return relay.takeRequests().stream()
        .filter(
            request -> request.contains(own) || request.contains("/" + Seaweed.BUCKET + "?delete"))
        .toList();
  }

  private List<String> methods() {
    return requests().stream().map(request -> request.split(" ")[0]).toList();
  }

  @Test
  void aSmallFileTakesOneRequestEachWay() {
    relay.takeRequests();
    try (OutputFile file = storage.create(folder + "/small")) {
      file.write(new byte[1000]);
      file.finish();
    }
    storage.readAll(folder + "/small", 1000);
    storage.readAll(folder + "/small", Storage.UNKNOWN_LENGTH);
    try (InputFile file = storage.open(folder + "/small", Storage.UNKNOWN_LENGTH)) {
      assertThat(file.readAll()).hasSize(1000);
    }
    assertThat(methods()).containsExactly("PUT", "GET", "GET", "GET");
  }

  @Test
  void aLargeFileGoesUpInParts() {
    byte[] content = randomBytes(11 << 20);
    try (OutputFile file = with(SMALL_PARTS).create(folder + "/large")) {
      file.write(content);
      file.finish();
    }
    assertThat(methods()).containsExactly("POST", "PUT", "PUT", "PUT", "POST");
    assertThat(storage.readAll(folder + "/large", content.length)).isEqualTo(content);
  }

  @Test
  void anAbandonedUploadIsAbortedAndNeverCompleted() {
    try (OutputFile file = with(SMALL_PARTS).create(folder + "/abandoned")) {
      file.write(new byte[8 << 20]);
    }
    assertThat(methods()).containsOnlyOnce("POST", "DELETE");
    assertThat(storage.isFile(folder + "/abandoned")).isFalse();
  }

  @Test
  void aBrokenReadIsRetried() {
    storage.write(folder + "/file", new byte[] {1, 2});
    relay.loseReplyTo("^GET");
    assertThat(with(Map.of("s3.retry.min-wait-ms", "1")).readAll(folder + "/file", 2))
        .containsExactly(1, 2);
    assertThat(methods()).containsExactly("GET", "GET");
  }

  @Test
  void deletesGoInBatches() {
    List<String> paths = IntStream.range(0, 600).mapToObj(i -> folder + "/" + i).toList();
    storage.write(paths.get(599), new byte[1]);
    with(Map.of()).delete(paths);
    assertThat(methods()).containsExactly("POST", "POST", "POST");
    assertThat(storage.isFile(paths.get(599))).isFalse();
  }

  @Test
  void deletingCanBeReplacedByTagging() {
    with(Map.of("s3.write.tags.team", "a b")).write(folder + "/kept", new byte[1]);
    with(Map.of("s3.delete-enabled", "false", "s3.delete.tags.gone", "yes"))
        .delete(List.of(folder + "/kept"));

    String key = folder.substring(folder.lastIndexOf('/') + 1) + "/kept";
    try (S3Client client = Servers.seaweed().client()) {
      assertThat(client.getObjectTagging(get -> get.bucket(Seaweed.BUCKET).key(key)).tagSet())
          .extracting(tag -> tag.key() + "=" + tag.value())
          .containsExactlyInAnyOrder("team=a b", "gone=yes");
    }
  }

  @Test
  void anObjectWrittenWithACustomerKeyNeedsThatKey() {
    String key = Base64.getEncoder().encodeToString(randomBytes(32));
    Storage encrypted =
        with(Map.of("s3.sse.type", "custom", "s3.sse.key", key, "s3.checksum-enabled", "true"));
    encrypted.write(folder + "/sealed", new byte[] {4, 2});

    assertThat(encrypted.readAll(folder + "/sealed", 2)).containsExactly(4, 2);
    assertThatThrownBy(() -> storage.readAll(folder + "/sealed", 2)).hasMessageContaining("400");
  }

  @Test
  void everyNewObjectCarriesTheKmsKeyAclAndStorageClass() throws Exception {
    Relay moto = motoWithBucket();
    Map<String, String> options = new HashMap<>(SMALL_PARTS);
    options.putAll(
        Map.of(
            "s3.sse.type", "KMS",
            "s3.sse.key", "alias/lake",
            "s3.acl", "bucket-owner-full-control",
            "s3.write.storage-class", "STANDARD_IA"));
    Storage sealed = open(Seaweed.sdkSettings(moto.url()), options);
    sealed.publish(folder + "/new-published", new byte[1]);
    sealed.write(folder + "/new-small", new byte[1]);
    try (OutputFile file = sealed.create(folder + "/new-large")) {
      file.write(new byte[8 << 20]);
      file.finish();
    }

    assertThat(moto.takeRequests())
        .filteredOn(request -> request.contains("/new-") && !request.contains("uploadId"))
        .hasSize(3)
        .allSatisfy(
            request ->
                assertThat(request)
                    .contains(
                        "x-amz-server-side-encryption: aws:kms",
                        "x-amz-server-side-encryption-aws-kms-key-id: alias/lake",
                        "x-amz-acl: bucket-owner-full-control",
                        "x-amz-storage-class: STANDARD_IA"));
  }

  /** A user's own provider. */
  public record NamedKey(String key) implements AwsCredentialsProvider {
    public static NamedKey create(Map<String, String> settings) {
      return new NamedKey(settings.get("key"));
    }

    @Override
    public AwsCredentials resolveCredentials() {
      return AwsBasicCredentials.create(key, Seaweed.SECRET);
    }
  }

  @Test
  void aCredentialsProviderGetsItsSettings() {
    with(Map.of(
            "client.credentials-provider",
            NamedKey.class.getName(),
            "client.credentials-provider.key",
            Seaweed.OTHER_KEY))
        .write(folder + "/file", new byte[1]);
    assertThat(requests()).singleElement().asString().contains(Seaweed.OTHER_KEY);
  }

  @Test
  void anAssumedRoleSignsTheRequests() throws Exception {
    Relay moto = motoWithBucket();
    System.setProperty("aws.endpointUrlSts", moto.url());
    open(
            Seaweed.sdkSettings(moto.url()),
            Map.of(
                "client.factory", "org.apache.iceberg.aws.AssumeRoleAwsClientFactory",
                "client.assume-role.arn", "arn:aws:iam::123456789012:role/lake",
                "client.assume-role.region", Seaweed.REGION))
        .write(folder + "/file", new byte[1]);

    List<String> requests = moto.takeRequests();
    assertThat(requests).hasSize(2);
    assertThat(requests.get(0)).contains(Seaweed.KEY, "/sts/");
    assertThat(requests.get(1)).contains("X-Amz-Security-Token").doesNotContain(Seaweed.KEY);
  }

  @Test
  void aRefusedKeyIsNotQuoted() {
    assertThatThrownBy(
            () -> with(Map.of("s3.secret-access-key", "hunter2")).write(folder + "/f", new byte[1]))
        .hasMessageContainingAll(folder + "/f", "403")
        .hasMessageNotContaining("hunter2");
  }
}

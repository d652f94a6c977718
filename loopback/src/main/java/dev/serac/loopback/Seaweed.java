package dev.serac.loopback;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** SeaweedFS's S3 server, with one bucket, behind a {@link Relay}. */
public final class Seaweed {
  public static final String BUCKET = "lake";
  public static final String REGION = "us-east-1";
  public static final String KEY = "first-key";
  public static final String OTHER_KEY = "other-key";
  public static final String SECRET = "s3cr3t-of-the-lake";

  private final int port = Program.freePort();
  private final int catalogPort = Program.freePort();
  private final Relay relay = new Relay(port);

  /** Starts a server that keeps its data in a folder. */
  public Seaweed(Path folder) throws IOException {
    keepAwsClientsLocal();
    Program server = Program.start(folder, command(folder));
    try (S3Client client = client()) {
      server.awaitReady(() -> client.createBucket(request -> request.bucket(BUCKET)));
      server.awaitReady(
          () ->
              client.putObject(
                  request -> request.bucket(BUCKET).key("ready"),
                  RequestBody.fromBytes(new byte[1 << 16])));
    }
  }

  /** Ends every default chain in this JVM at its first link, before any file or metadata host. */
  public static void keepAwsClientsLocal() {
    System.setProperty("aws.accessKeyId", "unknown-to-the-server");
    System.setProperty("aws.secretAccessKey", "unknown-to-the-server");
    System.setProperty("aws.region", REGION);
    System.setProperty("aws.disableEc2Metadata", "true");
    System.setProperty("com.amazonaws.sdk.disableEc2Metadata", "true");
  }

  private List<String> command(Path folder) throws IOException {
    String users =
        """
        {"identities": [{"name": "tester", "actions": ["Admin", "Read", "Write", "List", "Tagging"],
          "credentials": [{"accessKey": "%s", "secretKey": "%s"}, {"accessKey": "%s", "secretKey": "%s"}]}]}
        """
            .formatted(KEY, SECRET, OTHER_KEY, SECRET);
    List<String> command =
        new ArrayList<>(
            List.of(
                Program.find("weed").toString(),
                "server",
                "-dir=" + folder,
                "-ip=" + Program.LOOPBACK,
                "-ip.bind=" + Program.LOOPBACK,
                "-master.telemetry=false",
                "-master.electionTimeout=200ms",
                "-master.heartbeatInterval=50ms",
                "-master.volumeSizeLimitMB=512",
                "-volume.max=64",
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3",
                "-s3.config=" + Files.writeString(folder.resolve("users.json"), users),
                "-s3.localSocket=" + folder.resolve("s3.sock"),
                "-s3.port=" + port,
                "-s3.port.iceberg=" + catalogPort));
    for (String role : List.of("master", "volume", "filer")) {
      command.add("-" + role + ".port=" + Program.freePort());
    }
    for (String role : List.of("master", "volume", "filer", "s3")) {
      command.add("-" + role + ".port.grpc=" + Program.freePort());
    }
    return command;
  }

  /** The server's own address, for requests that the relay should not see. */
  public String directUrl() {
    return "http://" + Program.LOOPBACK + ":" + port;
  }

  /** The port of SeaweedFS's own Iceberg REST catalog. */
  public int catalogPort() {
    return catalogPort;
  }

  public Relay relay() {
    return relay;
  }

  public S3Client client() {
    return S3Client.builder()
        .endpointOverride(URI.create(directUrl()))
        .region(Region.of(REGION))
        .forcePathStyle(true)
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)))
        .overrideConfiguration(overrides -> overrides.retryStrategy(AwsRetryStrategy.doNotRetry()))
        .build();
  }

  /** The catalog settings that reach an endpoint through the AWS SDK v2. */
  public static Map<String, String> sdkSettings(String endpoint) {
    return Map.of(
        "io-impl", "org.apache.iceberg.aws.s3.S3FileIO",
        "client.region", REGION,
        "s3.endpoint", endpoint,
        "s3.path-style-access", "true",
        "s3.access-key-id", KEY,
        "s3.secret-access-key", SECRET);
  }

  /** The catalog settings that reach an endpoint through hadoop-aws. */
  public static Map<String, String> s3aSettings(String endpoint) {
    return Map.of(
        "hadoop.fs.s3a.endpoint", endpoint,
        "hadoop.fs.s3a.endpoint.region", REGION,
        "hadoop.fs.s3a.path.style.access", "true",
        "hadoop.fs.s3a.aws.credentials.provider",
            "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "hadoop.fs.s3a.access.key", KEY,
        "hadoop.fs.s3a.secret.key", SECRET);
  }
}

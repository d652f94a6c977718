package dev.serac.storage.aws;

import dev.serac.settings.Settings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.S3Configuration;

/**
 * This JVM's S3 clients. Credentials go with each request, so that tables with different vended
 * keys share one client and its open connections.
 */
final class S3Clients {
  private static final Map<Settings, S3Client> CLIENTS = new ConcurrentHashMap<>();

  private S3Clients() {}

  static S3Client client(Settings settings) {
    return CLIENTS.computeIfAbsent(settings.only(S3Clients::shapesClient), S3Clients::build);
  }

  private static boolean shapesClient(String key) {
    return key.endsWith("-enabled")
        || key.endsWith(".region")
        || key.startsWith("s3.retry.")
        || key.equals("s3.endpoint")
        || key.equals("s3.path-style-access")
        || key.equals("client.factory");
  }

  private static S3Client build(Settings settings) {
    S3ClientBuilder client =
        new AwsAccess(settings, "s3")
            .locate(S3Client.builder())
            .dualstackEnabled(settings.flag("s3.dualstack-enabled", false))
            .crossRegionAccessEnabled(settings.flag("s3.cross-region-access-enabled", false))
            .serviceConfiguration(
                S3Configuration.builder()
                    .pathStyleAccessEnabled(settings.flag("s3.path-style-access", false))
                    .useArnRegionEnabled(settings.flag("s3.use-arn-region-enabled", false))
                    .accelerateModeEnabled(settings.flag("s3.acceleration-enabled", false))
                    .chunkedEncodingEnabled(settings.flag("s3.chunked-encoding-enabled", true))
                    .build())
            .overrideConfiguration(overrides -> overrides.retryStrategy(retries(settings)));
    if (settings.flag("client.legacy-md5-plugin-enabled", false)) {
      client.addPlugin(LegacyMd5Plugin.create());
    }
    return client.build();
  }

  private static RetryStrategy retries(Settings settings) {
    BackoffStrategy backoff =
        BackoffStrategy.exponentialDelay(
            Duration.ofMillis(settings.longAtLeast(1, "s3.retry.min-wait-ms", 2_000)),
            Duration.ofMillis(settings.longAtLeast(1, "s3.retry.max-wait-ms", 20_000)));
    return AwsRetryStrategy.standardRetryStrategy().toBuilder()
        .maxAttempts(1 + settings.intAtLeast(0, "s3.retry.num-retries", 5))
        .backoffStrategy(backoff)
        .throttlingBackoffStrategy(backoff)
        // S3 throttles a new prefix until it has scaled, so a burst of failures is no outage.
        .circuitBreakerEnabled(false)
        .build();
  }
}

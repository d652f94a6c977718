package dev.serac.storage.aws;

import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.Grant;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/** The keys of one grant, renewed through the catalog before they expire. */
final class VendedCredentials implements AwsCredentialsProvider {
  private static final Logger LOG = LoggerFactory.getLogger(VendedCredentials.class);
  private static final long MARGIN_MILLIS = Duration.ofMinutes(5).toMillis();

  private final String prefix;
  private final Grant.@Nullable Renewal renewal;
  private Settings current;
  private long renewAt;

  VendedCredentials(Grant grant, Grant.@Nullable Renewal renewal) {
    this.prefix = grant.prefix();
    this.renewal = renewal;
    this.current = grant.settings();
    this.renewAt = nextRenewal();
  }

  private long expiresAt() {
    return current.findLong("s3.session-token-expires-at-ms").orElse(Long.MAX_VALUE);
  }

  /** Five minutes before the keys expire, or halfway there if they have little time left. */
  private long nextRenewal() {
    long left = expiresAt() - System.currentTimeMillis();
    return expiresAt() - Math.min(MARGIN_MILLIS, left / 2);
  }

  @Override
  public synchronized AwsCredentials resolveCredentials() {
    if (System.currentTimeMillis() >= renewAt) {
      try {
        renew();
      } catch (SeracException e) {
        if (System.currentTimeMillis() >= expiresAt()) {
          throw e;
        }
        renewAt = nextRenewal();
        LOG.warn("Cannot renew the credentials for {} yet: {}", prefix, e.getMessage());
      }
    }
    return new AwsAccess(current, "s3").keys().orElseThrow(this::withdrawn);
  }

  synchronized void renew() {
    if (renewal != null) {
      List<Grant> fresh = renewal.renew();
      // Keys that first came with no prefix are renewed under the table's.
      current =
          Grant.covering(prefix, fresh)
              .or(
                  () ->
                      fresh.stream().filter(grant -> grant.prefix().startsWith(prefix)).findFirst())
              .orElseThrow(this::withdrawn)
              .settings();
      renewAt = nextRenewal();
    }
  }

  private SeracException withdrawn() {
    return SeracException.of(
        SeracException.Kind.IO,
        "The catalog no longer vends S3 credentials for %s. Check your access to the table.",
        prefix);
  }
}

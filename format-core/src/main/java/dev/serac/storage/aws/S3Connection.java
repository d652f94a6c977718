package dev.serac.storage.aws;

import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.Locations;
import java.util.Map;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A client with one set of credentials and settings. */
final class S3Connection {
  final Settings settings;

  /** What each kind of request adds: credentials alone, or with {@link ObjectOptions}. */
  final AwsRequestOverrideConfiguration plain;

  final AwsRequestOverrideConfiguration access;
  final AwsRequestOverrideConfiguration creation;

  private final S3Client client;
  private final AwsCredentialsProvider credentials;

  S3Connection(Settings settings, AwsCredentialsProvider credentials) {
    this.settings = settings;
    this.credentials = credentials;
    this.client = S3Clients.client(settings);
    ObjectOptions options = new ObjectOptions(settings);
    this.plain = overrides(Map.of());
    this.access = overrides(options.access);
    this.creation = overrides(options.creation);
  }

  private AwsRequestOverrideConfiguration overrides(Map<String, String> headers) {
    AwsRequestOverrideConfiguration.Builder request =
        AwsRequestOverrideConfiguration.builder().credentialsProvider(credentials);
    headers.forEach(request::putHeader);
    return request.build();
  }

  /** Makes a request, and words its failure. {@code action} is a verb such as "read". */
  <T> T call(String action, String path, Function<S3Client, T> request) {
    try {
      return renewingIfExpired(request);
    } catch (NoSuchKeyException e) {
      throw Locations.missing(action, path).causedBy(e);
    } catch (SdkException e) {
      throw SeracException.io(action, path, e);
    }
  }

  /** Not every catalog says when its keys expire. S3 does nothing with an expired request. */
  private <T> T renewingIfExpired(Function<S3Client, T> request) {
    try {
      return request.apply(client);
    } catch (S3Exception e) {
      if (credentials instanceof VendedCredentials vended
          && "ExpiredToken".equals(e.awsErrorDetails().errorCode())) {
        vended.renew();
        return request.apply(client);
      }
      throw e;
    }
  }
}

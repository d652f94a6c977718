package dev.serac.storage.aws;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import java.lang.reflect.InvocationTargetException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkPlugin;
import software.amazon.awssdk.regions.Region;

/**
 * The region, endpoint and credentials that a catalog's settings give for one AWS service.
 *
 * @param service the prefix of that service's own settings: "s3", "glue" or "rest"
 */
public record AwsAccess(Settings settings, String service) {
  /** For a commit, whose resent request would conflict with its own first try. */
  public static final SdkPlugin SEND_ONCE =
      client ->
          client.overrideConfiguration(own -> own.retryStrategy(AwsRetryStrategy.doNotRetry()));

  private static final String FACTORY = "client.factory";
  private static final String ASSUME_ROLE_FACTORY =
      "org.apache.iceberg.aws.AssumeRoleAwsClientFactory";
  private static final String DEFAULT_FACTORY =
      "org.apache.iceberg.aws.AwsClientFactories$DefaultAwsClientFactory";
  private static final String PROVIDER = "client.credentials-provider";

  /** Shared, since a provider caches what it fetched and may hold connections and a thread. */
  private static final LoadingCache<AwsAccess, AwsCredentialsProvider> PROVIDERS =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofHours(1)).build(AwsAccess::newProvider);

  /** Sets a client's region and endpoint, where the settings give them. */
  public <B extends AwsClientBuilder<B, ?>> B locate(B client) {
    region().ifPresent(client::region);
    settings
        .parse(service + ".endpoint", "a URL such as https://host:9000", AwsAccess::endpoint)
        .ifPresent(client::endpointOverride);
    return client;
  }

  private static URI endpoint(String text) {
    URI uri = URI.create(text);
    if (uri.getScheme() == null || uri.getRawAuthority() == null) {
      throw new IllegalArgumentException("no scheme or host");
    }
    return uri;
  }

  public Optional<Region> region() {
    return settings
        .findText("client.assume-role.region")
        .filter(region -> assumesRole())
        .or(() -> settings.findText("client.region"))
        .map(Region::of);
  }

  public AwsCredentialsProvider credentials() {
    return PROVIDERS.get(new AwsAccess(settings.only(this::shapesCredentials), service));
  }

  private boolean shapesCredentials(String key) {
    return key.matches(
        "client\\.(credentials-provider|factory|assume-role|region).*|"
            + service
            + "\\.(access-key-id|secret-access-key|session-token)");
  }

  /** A provider class, else fixed keys, else the SDK's default chain; then the role, if any. */
  private AwsCredentialsProvider newProvider() {
    AwsCredentialsProvider own =
        settings
            .findText(PROVIDER)
            .map(this::instantiate)
            .or(() -> keys().map(StaticCredentialsProvider::create))
            .orElseGet(() -> DefaultCredentialsProvider.builder().build());
    return assumesRole() ? AssumedRole.credentials(settings, region(), own) : own;
  }

  /** The keys written in the settings. */
  Optional<AwsCredentials> keys() {
    Optional<String> id = settings.findText(service + ".access-key-id");
    Optional<String> secret = settings.findText(service + ".secret-access-key");
    if (id.isPresent() != secret.isPresent()) {
      throw SeracException.invalid(
          "Only one of %s.access-key-id and %s.secret-access-key is set. Set both or neither.",
          service, service);
    }
    return id.map(
        key ->
            settings
                .findText(service + ".session-token")
                .<AwsCredentials>map(
                    token -> AwsSessionCredentials.create(key, secret.orElseThrow(), token))
                .orElseGet(() -> AwsBasicCredentials.create(key, secret.orElseThrow())));
  }

  private boolean assumesRole() {
    return switch (settings.findText(FACTORY).orElse(DEFAULT_FACTORY)) {
      case ASSUME_ROLE_FACTORY -> true;
      // As in Apache Iceberg, a role alone is enough for signing catalog requests.
      case DEFAULT_FACTORY ->
          service.equals("rest") && settings.findText(AssumedRole.ARN).isPresent();
      default ->
          throw SeracException.unsupported(
              "Serac cannot run the %s %s. Use %s or %s instead.",
              FACTORY, settings.text(FACTORY, ""), PROVIDER, ASSUME_ROLE_FACTORY);
    };
  }

  private AwsCredentialsProvider instantiate(String className) {
    try {
      ClassLoader loader =
          Objects.requireNonNullElse(
              Thread.currentThread().getContextClassLoader(), AwsAccess.class.getClassLoader());
      return (AwsCredentialsProvider) create(Class.forName(className, true, loader));
    } catch (InvocationTargetException e) {
      throw SeracException.io(
          "create", "the " + PROVIDER + " " + className, e.getTargetException());
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw SeracException.invalid(
              "%s is '%s'. Name an AwsCredentialsProvider on the class path that has a public static create() or create(Map).",
              PROVIDER, className)
          .causedBy(e);
    }
  }

  private Object create(Class<?> provider) throws ReflectiveOperationException {
    try {
      return provider.getMethod("create", Map.class).invoke(null, settings.under(PROVIDER + "."));
    } catch (NoSuchMethodException takesNoSettings) {
      return provider.getMethod("create").invoke(null);
    }
  }
}

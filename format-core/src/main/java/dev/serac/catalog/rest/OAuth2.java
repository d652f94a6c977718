package dev.serac.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.serac.error.SeracException;
import dev.serac.settings.Secrets;
import dev.serac.settings.Settings;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A bearer token that is kept fresh. With a {@code credential}, a new one is fetched when needed. A
 * bare {@code token} can only be exchanged while it is valid (RFC 8693), so a timer does that.
 */
final class OAuth2 implements Authentication {
  static final String TOKEN = "token";
  static final String CREDENTIAL = "credential";

  private static final Logger LOG = LoggerFactory.getLogger(OAuth2.class);
  private static final long MAX_MARGIN_MILLIS = Duration.ofMinutes(5).toMillis();
  private static final long NEVER = Long.MAX_VALUE;
  private static final List<String> OWN_SETTINGS =
      List.of(
          "uri",
          "oauth2-",
          TOKEN,
          CREDENTIAL,
          "scope",
          "audience",
          "resource",
          "header.",
          "rest.client.");

  /** Shared, so that a catalog's tables, and an executor's tasks, use one token. */
  private static final LoadingCache<Settings, OAuth2> SESSIONS =
      Caffeine.newBuilder()
          .expireAfterAccess(Duration.ofHours(1))
          .maximumSize(1024)
          .build(OAuth2::new);

  private final Settings settings;
  private final Optional<String> credential;
  private final boolean refreshes;
  private @Nullable String token;
  private long renewAt;

  private OAuth2(Settings settings) {
    this.settings = settings;
    this.credential = settings.findText(CREDENTIAL);
    this.refreshes = settings.flag("token-refresh-enabled", true);
    if (credential.isEmpty()) {
      accept(settings.require(TOKEN, "a bearer token"), settings.findLong("token-expires-in-ms"));
    }
  }

  static boolean isConfigured(Settings settings) {
    return settings.findText(CREDENTIAL).or(() -> settings.findText(TOKEN)).isPresent();
  }

  static Authentication of(Settings settings) {
    return SESSIONS.get(settings.only(key -> OWN_SETTINGS.stream().anyMatch(key::startsWith)));
  }

  @Override
  public Request authenticate(Request request) {
    return request.withHeader(Request.AUTHORIZATION, "Bearer " + currentToken());
  }

  private synchronized String currentToken() {
    boolean due = credential.isPresent() && System.currentTimeMillis() >= renewAt;
    return token == null || due ? fetch() : token;
  }

  @Override
  public synchronized boolean renew(Request refused) {
    if (credential.isEmpty() || !refreshes) {
      return false;
    }
    // Another thread may have replaced the token since it was refused.
    if (refused.headers().containsValue("Bearer " + token)) {
      fetch();
    }
    return true;
  }

  @Override
  public synchronized Map<String, String> state() {
    return token == null ? Map.of() : Map.of(TOKEN, token);
  }

  private String fetch() {
    String[] idAndSecret = credential.orElseThrow().split(":", 2);
    Map<String, String> form = new HashMap<>(Map.of("grant_type", "client_credentials"));
    if (idAndSecret.length == 2) {
      form.put("client_id", idAndSecret[0]);
    }
    form.put("client_secret", idAndSecret[idAndSecret.length - 1]);
    return request(form, request -> request);
  }

  private synchronized void exchange() {
    Map<String, String> form = new HashMap<>();
    form.put("grant_type", "urn:ietf:params:oauth:grant-type:token-exchange");
    form.put("subject_token_type", "urn:ietf:params:oauth:token-type:access_token");
    form.put("subject_token", currentToken());
    try {
      request(form, this);
    } catch (SeracException e) {
      LOG.warn("The catalog's token will expire, since it was not exchanged: {}", e.getMessage());
    }
  }

  private String request(Map<String, String> form, Authentication proof) {
    form.put("scope", settings.findText("scope").orElse("catalog"));
    for (String optional : List.of("audience", "resource")) {
      settings.findText(optional).ifPresent(value -> form.put(optional, value));
    }
    String endpoint = settings.findText("oauth2-server-uri").orElse("v1/oauth/tokens");
    JsonNode granted = new RestClient(settings, proof).postForm(endpoint, form);
    if (!granted.path("access_token").isTextual()) {
      throw SeracException.invalid(
          "%s gave no access_token. Check oauth2-server-uri.", Secrets.hide(settings, endpoint));
    }
    Optional<Long> lifetime =
        Optional.of(granted.path("expires_in").asLong() * 1000).filter(millis -> millis > 0);
    return accept(granted.path("access_token").asText(), lifetime);
  }

  private String accept(String granted, Optional<Long> lifetimeMillis) {
    long now = System.currentTimeMillis();
    Optional<Long> left = jwtExpiry(granted).map(expiry -> expiry - now);
    Optional<Long> wait =
        (credential.isPresent() ? lifetimeMillis.or(() -> left) : left.or(() -> lifetimeMillis))
            .filter(millis -> refreshes && millis > 0)
            .map(millis -> millis - Math.min(MAX_MARGIN_MILLIS, millis / 4));
    token = granted;
    renewAt = wait.map(millis -> now + millis).orElse(NEVER);
    if (credential.isEmpty() && settings.flag("token-exchange-enabled", true)) {
      wait.ifPresent(millis -> scheduleExchange(new WeakReference<>(this), millis));
    }
    return granted;
  }

  /** The timer stops once nothing else uses the session. */
  private static void scheduleExchange(WeakReference<OAuth2> session, long delayMillis) {
    CompletableFuture.delayedExecutor(delayMillis, TimeUnit.MILLISECONDS)
        .execute(() -> Optional.ofNullable(session.get()).ifPresent(OAuth2::exchange));
  }

  private static Optional<Long> jwtExpiry(String token) {
    String[] parts = token.split("\\.");
    if (parts.length != 3 || !parts[1].matches("[\\w-]+") || parts[1].length() % 4 == 1) {
      return Optional.empty();
    }
    JsonNode expiry = Reply.parse(Base64.getUrlDecoder().decode(parts[1])).path("exp");
    return expiry.isNumber() ? Optional.of(expiry.asLong() * 1000) : Optional.empty();
  }
}

package dev.serac.catalog.rest;

import dev.serac.settings.Settings;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;

/** Proves who sends a request, in the way that {@code rest.auth.type} names. */
interface Authentication {
  /** The values of {@code rest.auth.type}. */
  enum Type {
    NONE,
    BASIC,
    OAUTH2,
    SIGV4
  }

  Request authenticate(Request request);

  /** Called when the server refuses a request's proof. Returns whether there is now another. */
  default boolean renew(Request refused) {
    return false;
  }

  /** What has been learnt since the start: secrets to hide, which another JVM may also need. */
  default Map<String, String> state() {
    return Map.of();
  }

  static Authentication of(Settings settings) {
    Type type =
        settings.flag("rest.sigv4-enabled", false)
            ? Type.SIGV4
            : settings.choice("rest.auth.type", Type.OAUTH2);
    return type == Type.SIGV4
        ? SigV4.over(
            unsigned(settings.choice("rest.auth.sigv4.delegate-auth-type", Type.OAUTH2), settings),
            settings)
        : unsigned(type, settings);
  }

  /** A user's name and password, in Base64. */
  record Basic(String proof) implements Authentication {
    @Override
    public Request authenticate(Request request) {
      return request.withHeader(Request.AUTHORIZATION, "Basic " + proof);
    }

    @Override
    public Map<String, String> state() {
      return Map.of("rest.auth.basic.encoded-password", proof);
    }
  }

  private static Authentication unsigned(Type type, Settings settings) {
    if (type == Type.BASIC) {
      String login =
          settings.require("rest.auth.basic.username", "the user's name")
              + ":"
              + settings.require("rest.auth.basic.password", "the user's password");
      String proof = Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8));
      return new Basic(proof);
    }
    return type == Type.OAUTH2 && OAuth2.isConfigured(settings)
        ? OAuth2.of(settings)
        : request -> request;
  }
}

package dev.serac.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.serac.catalog.Backoff;
import dev.serac.error.SeracException;
import dev.serac.error.SeracException.Kind;
import dev.serac.schema.Json;
import dev.serac.settings.Secrets;
import dev.serac.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Authenticated calls to one server. Only a request that changes nothing is ever sent twice. */
final class RestClient {
  private static final String JSON = "application/json";

  private final Settings settings;
  private final Authentication authentication;
  private final Transport transport;
  private final String base;

  RestClient(Settings settings) {
    this(settings, Authentication.of(settings));
  }

  RestClient(Settings settings, Authentication authentication) {
    this.settings = settings;
    this.authentication = authentication;
    this.transport = new Transport(settings);
    this.base = settings.require("uri", "the catalog's URL").replaceFirst("/+$", "");
  }

  /** The settings with which another JVM can act as this client does now. */
  Settings settings() {
    return settings.with(authentication.state());
  }

  /** A client that shows another token in place of this one's login. */
  RestClient withToken(String token) {
    return new RestClient(
        settings.only(key -> !key.equals(OAuth2.CREDENTIAL)).with(Map.of(OAuth2.TOKEN, token)));
  }

  /** The answer to a GET, whatever its status, after retrying passing failures. */
  Reply get(String path) {
    return repeat(request("GET", path, JSON, ""));
  }

  /** Asks an OAuth server for a token, which is harmless to repeat. */
  JsonNode postForm(String path, Map<String, String> form) {
    Request request =
        request("POST", path, "application/x-www-form-urlencoded", Request.encode(form));
    return expect(repeat(request), "get a token from " + request.uri());
  }

  /**
   * Sends a change once.
   *
   * @throws IOException if the outcome is unknown; a {@link SeracException} means it was not sent
   */
  Reply change(String method, String path, @Nullable JsonNode body) throws IOException {
    return send(request(method, path, JSON, body == null ? "" : body.toString()));
  }

  /** Sends a change other than a commit. {@code action} completes "Cannot ...". */
  JsonNode post(String path, Object body, String action) {
    return expect(changeOrFail("POST", path, Json.of(body), action), action);
  }

  /** Returns whether there was anything to delete. */
  boolean delete(String path, String action) {
    Reply reply = changeOrFail("DELETE", path, null, action);
    if (!reply.succeeded() && reply.status() != Reply.NOT_FOUND) {
      throw failure(reply, action);
    }
    return reply.succeeded();
  }

  private Reply changeOrFail(String method, String path, @Nullable JsonNode body, String action) {
    String problem;
    try {
      Reply reply = change(method, path, body);
      if (!reply.inconclusive()) {
        return reply;
      }
      problem = reply.problem();
    } catch (IOException e) {
      problem = e.toString();
    }
    throw SeracException.of(
        Kind.COMMIT_UNKNOWN,
        "The request to %s may or may not have been applied (%s). Look before you run it again.",
        action,
        hide(problem));
  }

  /** The body of a successful reply. {@code action} completes "Cannot ...". */
  JsonNode expect(Reply reply, String action) {
    if (!reply.succeeded()) {
      throw failure(reply, action);
    }
    if (reply.json().isMissingNode()) {
      throw SeracException.corrupt(
          "Cannot %s: the reply is not JSON. Check the catalog's uri.", hide(action));
    }
    return reply.json();
  }

  SeracException failure(Reply reply, String action) {
    Kind kind =
        switch (reply.status()) {
          case 400, 422 -> Kind.INVALID_INPUT;
          case Reply.NOT_FOUND -> Kind.NOT_FOUND;
          case 405, 406 -> Kind.UNSUPPORTED;
          case Reply.CONFLICT -> Kind.ALREADY_EXISTS;
          default -> Kind.IO;
        };
    String remedy =
        switch (reply.status()) {
          case Reply.UNAUTHORIZED, Reply.TOKEN_EXPIRED ->
              " Check the catalog's credential or token.";
          case Reply.FORBIDDEN -> " Check the catalog's scope, and what it has granted you.";
          case 301, 302, 307, 308 -> " Set uri to the address that the server redirects to.";
          default -> "";
        };
    return SeracException.of(
        kind, "Cannot %s (%s).%s", hide(action), hide(reply.problem()), remedy);
  }

  private String hide(String text) {
    return Secrets.hide(settings(), text);
  }

  private Reply repeat(Request request) {
    Backoff backoff = new Backoff(200, 60_000);
    for (int retries = settings.intAtLeast(0, "rest.client.max-retries", 5); ; retries--) {
      try {
        Reply reply = send(request);
        if (retries == 0 || !reply.worthRepeating()) {
          return reply;
        }
        backoff.pause("the catalog", reply.retryAfter());
      } catch (IOException e) {
        if (retries == 0) {
          throw SeracException.io("reach", hide(request.uri().toString()), e);
        }
        backoff.pause("the catalog", Duration.ZERO);
      }
    }
  }

  /** A server that refuses a token has done nothing, so the request may go again with a new one. */
  private Reply send(Request request) throws IOException {
    Request proven = authentication.authenticate(request);
    Reply reply = transport.send(proven);
    boolean refused = reply.status() == Reply.UNAUTHORIZED || reply.status() == Reply.TOKEN_EXPIRED;
    return refused && authentication.renew(proven)
        ? transport.send(authentication.authenticate(request))
        : reply;
  }

  /** {@code path} is a whole URL, or relative to the catalog's. */
  private Request request(String method, String path, String contentType, String body) {
    String url = path.matches("(?i)https?://.*") ? path : base + "/" + path.replaceFirst("^/", "");
    return new Request(
            method, parse(url), settings.under("header."), body.getBytes(StandardCharsets.UTF_8))
        .withHeader("Content-Type", contentType);
  }

  private URI parse(String url) {
    try {
      URI uri = URI.create(url);
      if (uri.getHost() != null && String.valueOf(uri.getScheme()).matches("(?i)https?")) {
        return uri;
      }
    } catch (IllegalArgumentException quotesTheUrl) {
      // Reported below, without any password in it.
    }
    throw SeracException.invalid(
        "'%s' is not a valid URL. Set uri to one such as https://host:8181/api/catalog, with no underscore in the host's name.",
        hide(url));
  }
}

package dev.serac.catalog.rest;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;

/** Sends a request once. It follows no redirect, which could take credentials to another host. */
final class Transport {
  private static final String PREFIX = "rest.client.";
  private static final Map<Map<String, String>, HttpClient> CLIENTS = new ConcurrentHashMap<>();

  private final HttpClient client;
  private final long timeoutMillis;
  private final String userAgent;

  Transport(Settings settings) {
    settings.refuse(
        "Use the JVM's javax.net.ssl.* properties instead.", PREFIX + "tls.configurer-impl");
    settings.refuse("Use a proxy that needs no login.", PREFIX + "proxy.username");
    client = CLIENTS.computeIfAbsent(settings.under(PREFIX), key -> connect(settings));
    timeoutMillis = settings.longAtLeast(1, PREFIX + "socket-timeout-ms", 180_000);
    userAgent = settings.text(PREFIX + "user-agent", "Serac");
  }

  private static HttpClient connect(Settings settings) {
    HttpClient.Builder client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(
                Duration.ofMillis(
                    settings.longAtLeast(1, PREFIX + "connection-timeout-ms", 30_000)));
    settings
        .findText(PREFIX + "proxy.hostname")
        .map(host -> new InetSocketAddress(host, settings.intAtLeast(1, PREFIX + "proxy.port", 80)))
        .ifPresent(proxy -> client.proxy(ProxySelector.of(proxy)));
    return client.build();
  }

  Reply send(Request request) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    Future<HttpResponse<Void>> pending =
        client.sendAsync(
            build(request),
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                part -> part.ifPresent(bytes -> append(bytes, body))));
    try {
      return read(pending.get(timeoutMillis, TimeUnit.MILLISECONDS), body.toByteArray());
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } catch (SeracException tooLarge) {
      // The server has acted, so this must count as a lost reply and not as a refusal.
      throw new IOException(tooLarge);
    } catch (TimeoutException e) {
      throw new HttpTimeoutException("no reply within " + timeoutMillis + " ms");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for the reply");
    } finally {
      pending.cancel(true);
    }
  }

  private static void append(byte[] part, ByteArrayOutputStream body) {
    Limit.JSON_BYTES.check((long) body.size() + part.length);
    body.writeBytes(part);
  }

  private HttpRequest build(Request request) {
    HttpRequest.Builder built =
        HttpRequest.newBuilder(request.uri())
            .method(request.method(), HttpRequest.BodyPublishers.ofByteArray(request.body()))
            .header("Accept", "application/json")
            .header("Accept-Encoding", "gzip")
            .header("User-Agent", userAgent);
    request
        .headers()
        .forEach(
            (name, value) -> {
              try {
                built.setHeader(name, value);
              } catch (IllegalArgumentException quotesTheValue) {
                throw SeracException.invalid(
                    "Cannot send the HTTP header %s: its name is reserved, or its name or value has a line break or another character that HTTP forbids. Correct the token or header.* setting.",
                    name);
              }
            });
    return built.build();
  }

  private static Reply read(HttpResponse<Void> response, byte[] body) throws IOException {
    if (body.length > 0 && response.headers().allValues("Content-Encoding").contains("gzip")) {
      body = Limit.JSON_BYTES.readAll(new GZIPInputStream(new ByteArrayInputStream(body)));
    }
    long waitSeconds =
        response
            .headers()
            .firstValue("Retry-After")
            .filter(value -> value.matches("\\d{1,9}"))
            .map(Long::parseLong)
            .orElse(0L);
    return new Reply(response.statusCode(), Reply.parse(body), Duration.ofSeconds(waitSeconds));
  }
}

package dev.serac.loopback;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.rest.ReferenceHandler;
import org.jspecify.annotations.Nullable;

/** Apache Iceberg's reference REST catalog on loopback, with a front that a test can replace. */
public final class RestServer implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** A request; its path has no leading slash and is still encoded. */
  public record Call(
      String method,
      String path,
      Map<String, String> query,
      Map<String, String> headers,
      String body) {
    public Call at(String otherPath) {
      return new Call(method, otherPath, query, headers, body);
    }

    public Map<String, String> form() {
      return decode(body);
    }

    public boolean is(String otherMethod, String pathRegex) {
      return method.equals(otherMethod) && path.matches(pathRegex);
    }
  }

  public record Answer(int status, String json) {
    public static Answer ok(Object value) {
      return new Answer(200, JSON.valueToTree(value).toString());
    }

    public static Answer error(int status, String type, String message) {
      Map<String, Object> error = Map.of("code", status, "type", type, "message", message);
      return new Answer(status, JSON.valueToTree(Map.of("error", error)).toString());
    }

    public Answer edited(Consumer<ObjectNode> edit) {
      try {
        ObjectNode body = JSON.readValue(json, ObjectNode.class);
        edit.accept(body);
        return new Answer(status, body.toString());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** What a product adds around the protocol: a prefix, logins, vended keys, faults. */
  public interface Front {
    Answer handle(Call call, Function<Call, Answer> catalog);
  }

  static {
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  public final List<Call> calls = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private final ReferenceHandler catalog;
  private volatile Front front = (call, next) -> next.apply(call);

  /** Keeps its tables on the local disk, unless the settings name another warehouse. */
  public RestServer(Map<String, String> storageSettings) {
    Path folder = Program.scratch("rest");
    Map<String, String> settings = new HashMap<>();
    settings.put("type", "jdbc");
    settings.put("uri", "jdbc:sqlite:" + folder.resolve("catalog.db") + "?synchronous=OFF");
    settings.put("jdbc.strict-mode", "true");
    settings.put("jdbc.schema-version", "V1");
    settings.put("warehouse", folder.resolve("warehouse").toString());
    settings.putAll(storageSettings);
    catalog =
        new ReferenceHandler(
            CatalogUtil.buildIcebergCatalog("backend", settings, new Configuration()));
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext("/", this::serve);
    server.setExecutor(Program.THREADS);
    server.start();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  public String url() {
    return "http://" + Program.LOOPBACK + ":" + port();
  }

  public void useFront(Front newFront) {
    front = newFront;
  }

  /** Gives a call to the catalog behind the front. */
  public Answer handle(Call call) {
    return catalog.handle(call);
  }

  private void serve(HttpExchange exchange) throws IOException {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    exchange.getRequestHeaders().forEach((name, values) -> headers.put(name, values.get(0)));
    Call call =
        new Call(
            exchange.getRequestMethod(),
            exchange.getRequestURI().getRawPath().substring(1),
            decode(exchange.getRequestURI().getRawQuery()),
            headers,
            new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    calls.add(call);
    Answer answer;
    try {
      answer = front.handle(call, catalog::handle);
    } catch (RuntimeException | LinkageError e) {
      answer = Answer.error(500, "ServerError", e.toString());
    }
    byte[] body = call.method().equals("HEAD") ? new byte[0] : answer.json().getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  private static Map<String, String> decode(@Nullable String form) {
    Map<String, String> values = new HashMap<>();
    for (String pair : form == null ? new String[0] : form.split("&")) {
      String[] parts = pair.split("=", 2);
      values.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
    }
    return values;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

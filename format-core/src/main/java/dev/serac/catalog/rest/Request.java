package dev.serac.catalog.rest;

import dev.serac.storage.Locations;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An HTTP request. Header names have any letter case. */
record Request(String method, URI uri, Map<String, String> headers, byte[] body) {
  static final String AUTHORIZATION = "Authorization";

  Request {
    Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    anyCase.putAll(headers);
    headers = anyCase;
  }

  Request withHeader(String name, String value) {
    Request copy = new Request(method, uri, headers, body);
    copy.headers.put(name, value);
    return copy;
  }

  /** Makes any text one path segment or query value. */
  static String encode(String text) {

    return text.equals(".") || text.equals("..")
        ? text.replace(".", "%2E")
        : Locations.urlEncode(text);
  }

  /** A query string or form body. */
  static String encode(Map<String, String> parameters) {
    return new TreeMap<>(parameters)
        .entrySet().stream()
            .map(parameter -> parameter.getKey() + "=" + encode(parameter.getValue()))
            .collect(Collectors.joining("&"));
  }

  /** Leaves out the login, headers and body, which may hold secrets. */
  @Override
  public String toString() {
    return method + " " + uri.getHost() + uri.getRawPath();
  }
}

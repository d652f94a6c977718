package org.apache.iceberg.rest;

import dev.serac.loopback.RestServer.Answer;
import dev.serac.loopback.RestServer.Call;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.iceberg.util.Pair;

/**
 * Hands HTTP calls to Apache Iceberg's {@link RESTCatalogAdapter}, whose entry point is visible
 * only in this package. Its own servlet cannot share a class path with Spark and the shaded runtime
 * jar.
 */
public final class ReferenceHandler {
  private static final ObjectMapper JSON = RESTObjectMapper.mapper();

  private final RESTCatalogAdapter adapter;

  public ReferenceHandler(Catalog catalog) {
    this.adapter = new RESTCatalogAdapter(catalog);
  }

  public Answer handle(Call call) {
    try {
      HTTPRequest.HTTPMethod method = HTTPRequest.HTTPMethod.valueOf(call.method());
      Pair<Route, ?> match = Route.from(method, call.path());
      if (match == null) {
        return Answer.error(400, "BadRequestException", "No route for " + call.path());
      }
      Route route = match.first();
      HTTPRequest request =
          ImmutableHTTPRequest.builder()
              .baseUri(URI.create("http://127.0.0.1"))
              .method(method)
              .path(call.path())
              .queryParameters(call.query())
              .body(
                  route.requestClass() == null
                      ? null
                      : JSON.readValue(call.body(), route.requestClass()))
              .build();
      return execute(route, request);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Answer execute(Route route, HTTPRequest request) throws IOException {
    List<ErrorResponse> errors = new ArrayList<>();
    try {
      Object body = adapter.execute(request, route.responseClass(), errors::add, headers -> {});
      return body == null ? new Answer(204, "") : new Answer(200, JSON.writeValueAsString(body));
    } catch (RESTException reported) {
      return new Answer(errors.get(0).code(), JSON.writeValueAsString(errors.get(0)));
    }
  }
}

package dev.serac.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.serac.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.Grant;
import dev.serac.storage.RoutedStorage;
import dev.serac.storage.Storage;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** What a server sends with each table for working on it: settings, a token and storage keys. */
final class TableAccess {
  private static final String CREDENTIALS_ENDPOINT =
      "GET /v1/{prefix}/namespaces/{namespace}/tables/{table}/credentials";

  private final Settings settings;
  private final RestClient client;
  private final Routes routes;
  private final RoutedStorage storage;
  private final boolean hasCredentialsEndpoint;

  /** For the tables to which the server gave a token of their own. */
  private final Cache<TableName, RestClient> tableClients =
      Caffeine.newBuilder().maximumSize(10_000).build();

  TableAccess(Settings settings, RestClient client, List<String> endpoints, Configuration hadoop) {
    this.settings = settings;
    this.client = client;
    this.routes = new Routes(settings);
    this.storage = RoutedStorage.of(settings, hadoop);
    this.hasCredentialsEndpoint = endpoints.contains(CREDENTIALS_ENDPOINT);
  }

  RestClient clientFor(TableName table) {
    return Objects.requireNonNullElse(tableClients.getIfPresent(table), client);
  }

  /** Takes up what came with a table in a reply, and returns the way to its files. */
  Storage storage(TableName table, JsonNode reply) {
    Settings config = Vending.config(reply);
    Settings merged = settings.with(config.values());
    if (merged.text("scan-planning-mode", "").strip().equalsIgnoreCase("server")) {
      throw SeracException.unsupported(
          "Table %s has scan-planning-mode=server, and Serac plans only on the client. Ask the catalog's owner to allow that.",
          table);
    }
    Optional<RestClient> own = config.findText(OAuth2.TOKEN).map(client::withToken);
    tableClients.asMap().compute(table, (key, old) -> own.orElse(null));
    List<Grant> grants = Vending.grants(reply);
    if (grants.isEmpty() || !merged.flag("client.refresh-credentials-enabled", true)) {
      return config.values().isEmpty() && grants.isEmpty()
          ? storage
          : storage.forTable(merged, grants, null);
    }
    String endpoint =
        merged
            .findText("client.refresh-credentials-endpoint")
            .orElse(
                routes.table(table)
                    + (hasCredentialsEndpoint ? "/credentials" : "?snapshots=refs"));
    return storage.forTable(merged, grants, new Vending(own.orElse(client).settings(), endpoint));
  }
}

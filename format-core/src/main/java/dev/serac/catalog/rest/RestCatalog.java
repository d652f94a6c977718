package dev.serac.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.serac.catalog.Backoff;
import dev.serac.catalog.Catalog;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Outcome;
import dev.serac.catalog.Proposal;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.metadata.TableDefinition;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Json;
import dev.serac.settings.Settings;
import dev.serac.storage.FileIoSettings;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** A catalog whose server holds the metadata and applies each commit's changes. */
public final class RestCatalog implements Catalog {

  private final String name;
  private final Settings settings;
  private final RestClient client;
  private final Routes routes;
  private final TableAccess access;

  private RestCatalog(String name, Settings own, JsonNode config, Configuration hadoop) {
    this.name = name;
    this.settings =
        new Settings(Map.of(FileIoSettings.IO_IMPL, FileIoSettings.RESOLVING_FILE_IO))
            .with(Reply.strings(config.path("defaults")))
            .with(own.values())
            .with(Reply.strings(config.path("overrides")));
    this.client = new RestClient(settings);
    this.routes = new Routes(settings);
    this.access =
        new TableAccess(settings, client, Json.list(config, "endpoints", Json::asText), hadoop);
  }

  public static Catalog open(String name, Settings settings, Configuration hadoop) {
    RestClient first = new RestClient(settings);
    String query =
        settings.findText("warehouse").map(id -> "?warehouse=" + Request.encode(id)).orElse("");
    JsonNode config =
        first.expect(
            first.get("v1/config" + query),
            "get v1/config" + query + " from " + settings.text("uri", ""));
    return new RestCatalog(name, settings, config, hadoop);
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<List<String>> namespaces(List<String> parent) {
    Map<String, String> query =
        parent.isEmpty() ? Map.of() : Map.of("parent", routes.parameter(parent));
    return listAll(routes.namespaces(), query, "namespaces", parent).stream()
        .map(levels -> Json.asList(levels, Json::asText))
        // A server with only one level may ignore the parent.
        .filter(child -> child.size() > parent.size())
        .toList();
  }

  @Override
  public List<TableName> tables(List<String> namespace) {
    if (namespace.isEmpty()) {
      return List.of();
    }
    return listAll(routes.tables(namespace), Map.of(), "identifiers", namespace).stream()
        .map(identifier -> new TableName(namespace, Json.text(identifier, "name")))
        .toList();
  }

  /** An empty token asks for paging. Only a missing one ends it: a page may be empty. */
  private List<JsonNode> listAll(
      String path, Map<String, String> filter, String field, List<String> namespace) {
    Map<String, String> query = new HashMap<>(filter);
    if (settings.find("rest-page-size").isPresent()) {
      query.put("pageSize", Integer.toString(settings.intAtLeast(1, "rest-page-size", 1)));
    }
    List<JsonNode> items = new ArrayList<>();
    Set<String> tokens = new HashSet<>();
    String token = "";
    do {
      if (!tokens.add(token)) {
        throw SeracException.corrupt("Catalog %s gave the same page of %s twice.", name, path);
      }
      query.put("pageToken", token);
      JsonNode page =
          fetch(path + "?" + Request.encode(query))
              .orElseThrow(() -> Catalogs.noSuchNamespace(this, namespace));
      page.path(field).forEach(items::add);
      token = page.path("next-page-token").asText("");
    } while (!token.isEmpty());
    return items;
  }

  private Optional<JsonNode> fetch(String path) {
    Reply reply = client.get(path);
    return reply.status() == Reply.NOT_FOUND
        ? Optional.empty()
        : Optional.of(client.expect(reply, "get " + path + " from catalog " + name));
  }

  @Override
  public Optional<Map<String, String>> findNamespace(List<String> namespace) {
    return namespace.isEmpty()
        ? Optional.of(Map.of())
        : fetch(routes.namespace(namespace)).map(found -> Reply.strings(found.path("properties")));
  }

  @Override
  public void createNamespace(List<String> namespace, Map<String, String> properties) {
    client.post(
        routes.namespaces(),
        Map.of("namespace", namespace, "properties", properties),
        "create namespace " + String.join(".", namespace));
  }

  @Override
  public void alterNamespace(
      List<String> namespace, Map<String, String> updates, Set<String> removals) {
    client.post(
        routes.namespace(namespace) + "/properties",
        Map.of("updates", updates, "removals", removals),
        "alter namespace " + String.join(".", namespace));
  }

  @Override
  public boolean dropNamespace(List<String> namespace) {
    try {
      return !namespace.isEmpty()
          && client.delete(
              routes.namespace(namespace), "drop namespace " + String.join(".", namespace));
    } catch (SeracException e) {
      // The protocol's one conflict status, which here means that something is left.
      throw e.kind() == SeracException.Kind.ALREADY_EXISTS
          ? Catalogs.namespaceNotEmpty(namespace).causedBy(e)
          : e;
    }
  }

  @Override
  public Optional<Table> find(TableName table) {
    return table.namespace().isEmpty()
        ? Optional.empty()
        : fetch(routes.table(table)).map(reply -> loaded(table, reply));
  }

  @Override
  public Table create(TableName table, TableDefinition definition) {
    return loaded(table, requestTable(table, definition, false));
  }

  @Override
  public Table stageCreate(TableName table, TableDefinition definition) {
    JsonNode reply = requestTable(table, definition, true);
    return Table.toCreate(
        this, table, access.storage(table, reply), CreateRequest.changes(Reply.metadata(reply)));
  }

  private JsonNode requestTable(TableName table, TableDefinition definition, boolean staged) {
    if (table.namespace().isEmpty()) {
      throw SeracException.invalid(
          "Table %s has no namespace. Name it as namespace.%s.", table, table);
    }
    return client.post(
        routes.tables(table.namespace()),
        CreateRequest.of(table.name(), definition.inCatalog(settings), staged),
        "create table " + table);
  }

  @Override
  public Table register(TableName table, String metadataFile) {
    return loaded(
        table,
        client.post(
            routes.namespace(table.namespace()) + "/register",
            Map.of("name", table.name(), "metadata-location", metadataFile),
            "register table " + table));
  }

  @Override
  public void rename(TableName from, TableName to) {
    client.post(
        routes.rename(), Map.of("source", from, "destination", to), "rename " + from + " to " + to);
  }

  @Override
  public boolean drop(TableName table) {
    return !table.namespace().isEmpty()
        && client.delete(routes.table(table) + "?purgeRequested=false", "drop table " + table);
  }

  @Override
  public boolean purge(TableName table, Runnable deleteFiles) {
    boolean onServer = settings.flag("rest-catalog-purge", false) && !table.namespace().isEmpty();
    return onServer
        ? client.delete(routes.table(table) + "?purgeRequested=true", "purge table " + table)
        : Catalog.super.purge(table, deleteFiles);
  }

  @Override
  public Outcome swap(Proposal proposal) {
    Table table = proposal.table();
    RestClient committer = access.clientFor(table.name());
    JsonNode body =
        CommitRequest.of(proposal.base(), proposal.changes())
            .set("identifier", Json.of(table.name()));
    proposal.awaitFiles().run();
    Reply reply;
    try {
      reply = committer.change("POST", routes.table(table.name()), body);
    } catch (ConnectException neverSent) {
      throw SeracException.io("reach the catalog to commit to", table.toString(), neverSent);
    } catch (IOException | Error e) {
      return new Outcome.Unknown(e);
    }
    if (reply.succeeded()) {
      return committed(table, reply);
    }
    SeracException failure = committer.failure(reply, "commit to " + table);
    if (reply.inconclusive()) {
      return new Outcome.Unknown(failure);
    }
    if (reply.status() == Reply.TOO_MANY_REQUESTS && proposal.base() != null) {
      Backoff.whenThrottled(reply.retryAfter());
      return new Outcome.Rejected();
    }
    if (reply.status() == Reply.CONFLICT
        || (failure.kind() == SeracException.Kind.INVALID_INPUT && hasMovedOn(proposal))) {
      return new Outcome.Rejected();
    }
    throw failure;
  }

  @Override
  public boolean rulesOut(Proposal proposal, TableMetadata latest) {
    return CommitRequest.canNoLongerHold(proposal, latest);
  }

  private Outcome committed(Table table, Reply reply) {
    try {
      return new Outcome.Committed(
          Table.loaded(this, table.name(), table.storage(), Reply.metadata(reply.json())));
    } catch (RuntimeException | Error unreadable) {
      return new Outcome.Unknown(unreadable);
    }
  }

  /**
   * No requirement covers the sequence number or row ids that a commit to another branch used up,
   * and some servers call the clash a bad request.
   */
  private boolean hasMovedOn(Proposal proposal) {
    TableMetadata base = proposal.base();
    return base != null
        && !Objects.equals(
            base.metadataFile(), load(proposal.table().name()).metadata().metadataFile());
  }

  private Table loaded(TableName table, JsonNode reply) {
    return Table.loaded(this, table, access.storage(table, reply), Reply.metadata(reply));
  }
}

package dev.serac.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.serac.schema.Json;
import dev.serac.settings.Settings;
import dev.serac.storage.Grant;
import java.util.ArrayList;
import java.util.List;

/**
 * Gets a table's storage credentials again.
 *
 * @param client the catalog's settings, with its login
 * @param path the table's credentials endpoint, or else the table itself
 */
record Vending(Settings client, String path) implements Grant.Renewal {
  @Override
  public List<Grant> renew() {
    RestClient rest = new RestClient(client);
    return grants(rest.expect(rest.get(path), "renew storage credentials from " + path));
  }

  /** The credentials in a reply: those for prefixes, and any in its config, for all other paths. */
  static List<Grant> grants(JsonNode reply) {
    List<Grant> grants = new ArrayList<>();
    for (JsonNode vended : reply.path("storage-credentials")) {
      grants.add(new Grant(Json.text(vended, "prefix"), config(vended)));
    }
    if (config(reply).find("s3.access-key-id").isPresent()) {
      grants.add(new Grant("", config(reply)));
    }
    return grants;
  }

  static Settings config(JsonNode holder) {
    return new Settings(Reply.strings(holder.path("config")));
  }
}

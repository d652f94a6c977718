package dev.serac.catalog.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.metadata.Change;
import dev.serac.metadata.TableDefinition;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.TableProperties;
import dev.serac.partition.PartitionJson;
import dev.serac.schema.Json;
import dev.serac.schema.SchemaJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Asking the server for a table, whose ids and location it has the last word on. */
final class CreateRequest {
  private CreateRequest() {}

  static ObjectNode of(String name, TableDefinition definition, boolean staged) {
    // Building the table here first checks the definition, and numbers its fields.
    TableMetadata draft =
        TableMetadata.create(definition.creation(UUID.randomUUID().toString(), name), 0);
    Map<String, String> properties = new HashMap<>(draft.properties());
    if (definition.properties().containsKey(TableProperties.FORMAT_VERSION)) {
      properties.put(TableProperties.FORMAT_VERSION, Integer.toString(draft.formatVersion()));
    }
    ObjectNode body = Json.object().put("name", name).put("stage-create", staged);
    Json.putIfPresent(body, "location", definition.location());
    body.set("schema", SchemaJson.toJson(draft.schema()));
    body.set("partition-spec", PartitionJson.toJson(draft.spec()));
    body.set("write-order", PartitionJson.toJson(draft.sortOrder()));
    body.set("properties", Json.of(properties));
    return body;
  }

  /** The changes that make a staged table out of nothing, which its first commit must carry. */
  static List<Change> changes(TableMetadata staged) {
    return List.of(
        new Change.AssignUuid(staged.uuid()),
        new Change.UpgradeFormatVersion(staged.formatVersion()),
        new Change.AddSchema(staged.schema()),
        new Change.SetCurrentSchema(staged.schema().id()),
        new Change.AddSpec(staged.spec()),
        new Change.SetDefaultSpec(staged.spec().id()),
        new Change.AddSortOrder(staged.sortOrder()),
        new Change.SetDefaultSortOrder(staged.sortOrder().id()),
        new Change.SetLocation(staged.location()),
        new Change.SetProperties(staged.properties()));
  }
}

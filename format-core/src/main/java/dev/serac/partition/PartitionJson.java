package dev.serac.partition;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.error.SeracException;
import dev.serac.schema.Json;
import java.util.ArrayList;
import java.util.List;

/** Partition specs and sort orders in JSON (spec, "Appendix C"). */
public final class PartitionJson {
  private PartitionJson() {}

  public static ObjectNode toJson(PartitionSpec spec) {
    return Json.object().put("spec-id", spec.id()).set("fields", fieldsToJson(spec));
  }

  /** The bare array that manifest headers and version 1 metadata hold. */
  public static JsonNode fieldsToJson(PartitionSpec spec) {
    return Json.array(
        spec.fields(),
        field ->
            putTerm(Json.object().put("name", field.name()), field.transform(), field.sourceIds())
                .put("field-id", field.fieldId()));
  }

  public static ObjectNode toJson(SortOrder order) {
    JsonNode keys =
        Json.array(
            order.keys(),
            key ->
                putTerm(Json.object(), key.transform(), key.sourceIds())
                    .put("direction", key.descending() ? "desc" : "asc")
                    .put("null-order", key.nullsFirst() ? "nulls-first" : "nulls-last"));
    return Json.object().put("order-id", order.id()).set("fields", keys);
  }

  public static PartitionSpec spec(JsonNode node) {
    return spec(Json.intValue(node, "spec-id"), Json.get(node, "fields"));
  }

  /** Reads a bare array of fields, whose ids version 1 may leave implied. */
  public static PartitionSpec spec(int specId, JsonNode array) {
    List<PartitionField> fields = new ArrayList<>();
    for (JsonNode node : Json.asList(array, field -> field)) {
      int id =
          node.hasNonNull("field-id")
              ? Json.intValue(node, "field-id")
              : PartitionSpec.FIRST_FIELD_ID + fields.size();
      fields.add(new PartitionField(sourceIds(node), id, Json.text(node, "name"), transform(node)));
    }
    return new PartitionSpec(specId, fields);
  }

  public static SortOrder sortOrder(JsonNode order) {
    return new SortOrder(
        Json.intValue(order, "order-id"),
        Json.list(
            order,
            "fields",
            node ->
                new SortOrder.Key(
                    sourceIds(node),
                    transform(node),
                    Json.text(node, "direction").equalsIgnoreCase("desc"),
                    Json.text(node, "null-order").equalsIgnoreCase("nulls-first"))));
  }

  private static ObjectNode putTerm(ObjectNode node, Transform transform, List<Integer> sources) {
    node.put("transform", transform.toString());
    return sources.size() == 1
        ? node.put("source-id", sources.get(0))
        : node.set("source-ids", Json.of(sources));
  }

  private static List<Integer> sourceIds(JsonNode node) {
    List<Integer> ids = Json.list(node, "source-ids", Json::asInt);
    return ids.isEmpty() ? List.of(Json.intValue(node, "source-id")) : ids;
  }

  private static Transform transform(JsonNode node) {
    String name = Json.text(node, "transform");
    try {
      return sourceIds(node).size() > 1 ? new Transform.Unknown(name) : Transform.parse(name);
    } catch (NumberFormatException e) {
      throw SeracException.corrupt("the transform %s is out of range", name).causedBy(e);
    }
  }
}

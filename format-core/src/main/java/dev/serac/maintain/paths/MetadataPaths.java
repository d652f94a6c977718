package dev.serac.maintain.paths;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.maintain.Ownership;
import dev.serac.metadata.MetadataReader;
import dev.serac.metadata.MetadataWriter;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.Json;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Replaces the paths in a metadata file. */
final class MetadataPaths {
  /** The arrays whose items hold a path, and the key that they hold it under. */
  private static final Map<String, String> PATH_KEYS =
      Map.of(
          "snapshots", "manifest-list",
          "metadata-log", "metadata-file",
          "statistics", "statistics-path",
          "partition-statistics", "statistics-path");

  private MetadataPaths() {}

  /** The new content of the version in {@code file}, compressed if that name says so. */
  static byte[] rewrite(String file, TableMetadata version, UnaryOperator<String> move) {
    JsonNode root = Json.parse(MetadataWriter.write(version, false));
    replace(root, "location", move);
    Ownership.FOLDER_PROPERTIES.forEach(key -> replace(root.path("properties"), key, move));
    PATH_KEYS.forEach((array, key) -> root.path(array).forEach(item -> replace(item, key, move)));
    for (JsonNode snapshot : root.path("snapshots")) {
      if (snapshot.get("manifests") instanceof ArrayNode inline) {
        List<String> paths = Json.asList(inline, Json::asText);
        inline.removeAll();
        paths.forEach(path -> inline.add(move.apply(path)));
      }
    }
    return MetadataWriter.write(
        MetadataReader.read(file, root),
        file.endsWith(".gz.metadata.json") || file.endsWith(".gz"));
  }

  private static void replace(JsonNode holder, String key, UnaryOperator<String> move) {
    if (holder instanceof ObjectNode object && object.hasNonNull(key)) {
      object.put(key, move.apply(object.get(key).asText()));
    }
  }
}

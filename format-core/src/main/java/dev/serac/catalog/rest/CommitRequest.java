package dev.serac.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.serac.catalog.Proposal;
import dev.serac.metadata.Change;
import dev.serac.metadata.Ref;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.PartitionJson;
import dev.serac.schema.Json;
import dev.serac.schema.SchemaJson;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The body of a commit: the changes, and what the server must find unchanged for them to hold. */
final class CommitRequest {
  /** Stands for the id that the server gave to what this request last added. */
  private static final int LAST_ADDED = -1;

  private int addedSchemaId = LAST_ADDED;
  private int addedSpecId = LAST_ADDED;
  private int addedOrderId = LAST_ADDED;

  private CommitRequest() {}

  /** {@code base} is null when the commit creates the table. */
  static ObjectNode of(@Nullable TableMetadata base, List<Change> changes) {
    ObjectNode body = Json.object();
    ArrayNode requirements = body.putArray("requirements");
    if (base == null) {
      requirements.add(Json.object().put("type", "assert-create"));
    } else {
      requirements.addAll(requirements(base, changes));
    }
    ArrayNode updates = body.putArray("updates");
    CommitRequest request = new CommitRequest();
    changes.forEach(change -> updates.add(request.update(change)));
    return body;
  }

  /**
   * Whether a server must refuse a proposal from now on. A ref that has moved could be rolled back,
   * but a sequence number stays taken.
   */
  static boolean canNoLongerHold(Proposal proposal, TableMetadata latest) {
    return proposal
            .snapshot()
            .filter(
                added ->
                    added.parentId() != null
                        && added.sequenceNumber() > 0
                        && added.sequenceNumber() <= latest.lastSequenceNumber())
            .isPresent()
        && proposal.changes().stream()
            .anyMatch(
                change ->
                    change instanceof Change.SetRef set
                        && !latest
                            .head(set.name())
                            .equals(proposal.table().metadata().head(set.name())));
  }

  private static Set<JsonNode> requirements(TableMetadata base, List<Change> changes) {
    Set<JsonNode> all = new LinkedHashSet<>();
    if (!base.uuid().isEmpty()) {
      all.add(unchanged("table-uuid", "uuid", base.uuid()));
    }
    for (Change change : changes) {
      if (change instanceof Change.SetRef set) {
        all.add(refUnchanged(base, set.name()));
      } else if (change instanceof Change.RemoveRef remove) {
        all.add(refUnchanged(base, remove.name()));
      } else if (change instanceof Change.AddSnapshot add && !movesExistingRef(base, changes)) {
        // Its parent must stay a head, or expiry could take the files that the two share.
        all.add(refUnchanged(base, Ref.MAIN));
        base.refs()
            .forEach(
                (name, ref) -> {
                  if (Objects.equals(ref.snapshotId(), add.snapshot().parentId())) {
                    all.add(refUnchanged(base, name));
                  }
                });
      } else if (change.changesLayout()) {
        // New ids and sort keys are worked out from the whole layout, so all of it must stand.
        all.add(unchanged("last-assigned-field-id", base.lastColumnId()));
        all.add(unchanged("current-schema-id", base.schema().id()));
        all.add(unchanged("last-assigned-partition-id", base.lastPartitionId()));
        all.add(unchanged("default-spec-id", base.spec().id()));
        all.add(unchanged("default-sort-order-id", base.sortOrder().id()));
      }
      if (removesWhatRefsMayUse(change)) {
        all.add(refUnchanged(base, Ref.MAIN));
        base.refs().keySet().forEach(name -> all.add(refUnchanged(base, name)));
      }
    }
    return all;
  }

  private static boolean movesExistingRef(TableMetadata base, List<Change> changes) {
    return changes.stream()
        .anyMatch(
            change -> change instanceof Change.SetRef set && base.refs().containsKey(set.name()));
  }

  private static boolean removesWhatRefsMayUse(Change change) {
    return change instanceof Change.RemoveSnapshots
        || change instanceof Change.RemoveSchemas
        || change instanceof Change.RemoveSpecs;
  }

  private static JsonNode refUnchanged(TableMetadata base, String name) {
    Ref ref = base.refs().get(name);
    return unchanged("ref-snapshot-id", "ref", name)
        .put("snapshot-id", ref == null ? null : ref.snapshotId());
  }

  private static JsonNode unchanged(String field, int value) {
    return unchanged(field, field, value);
  }

  private static ObjectNode unchanged(String type, String field, Object value) {
    return Json.object().put("type", "assert-" + type).set(field, Json.of(value));
  }

  private JsonNode update(Change change) {
    if (change instanceof Change.OfLayout layout) {
      return layoutUpdate(layout);
    } else if (change instanceof Change.OfHistory history) {
      return historyUpdate(history);
    } else if (change instanceof Change.AssignUuid assign) {
      return update("assign-uuid", "uuid", assign.uuid());
    } else if (change instanceof Change.UpgradeFormatVersion upgrade) {
      return update("upgrade-format-version", "format-version", upgrade.formatVersion());
    } else if (change instanceof Change.SetLocation set) {
      return update("set-location", "location", set.location());
    } else if (change instanceof Change.SetProperties set) {
      return update("set-properties", "updates", set.updates());
    }
    return update("remove-properties", "removals", ((Change.RemoveProperties) change).removals());
  }

  private JsonNode layoutUpdate(Change.OfLayout change) {
    if (change instanceof Change.AddSchema add) {
      addedSchemaId = add.schema().id();
      return update("add-schema", "schema", SchemaJson.toJson(add.schema()));
    } else if (change instanceof Change.SetCurrentSchema set) {
      return update("set-current-schema", "schema-id", id(set.schemaId(), addedSchemaId));
    } else if (change instanceof Change.RemoveSchemas remove) {
      return update("remove-schemas", "schema-ids", remove.schemaIds());
    } else if (change instanceof Change.AddSpec add) {
      addedSpecId = add.spec().id();
      return update("add-spec", "spec", PartitionJson.toJson(add.spec()));
    } else if (change instanceof Change.SetDefaultSpec set) {
      return update("set-default-spec", "spec-id", id(set.specId(), addedSpecId));
    } else if (change instanceof Change.RemoveSpecs remove) {
      return update("remove-partition-specs", "spec-ids", remove.specIds());
    } else if (change instanceof Change.AddSortOrder add) {
      addedOrderId = add.sortOrder().id();
      return update("add-sort-order", "sort-order", PartitionJson.toJson(add.sortOrder()));
    }
    int orderId = ((Change.SetDefaultSortOrder) change).sortOrderId();
    return update("set-default-sort-order", "sort-order-id", id(orderId, addedOrderId));
  }

  private static int id(int wanted, int added) {
    return wanted == added ? LAST_ADDED : wanted;
  }

  private static JsonNode historyUpdate(Change.OfHistory change) {
    if (change instanceof Change.AddSnapshot add) {
      return update("add-snapshot", "snapshot", add.snapshot().toJson());
    } else if (change instanceof Change.RemoveSnapshots remove) {
      return update("remove-snapshots", "snapshot-ids", remove.snapshotIds());
    } else if (change instanceof Change.SetRef set) {
      return update("set-snapshot-ref", "ref-name", set.name()).setAll(set.ref().toJson());
    } else if (change instanceof Change.RemoveRef remove) {
      return update("remove-snapshot-ref", "ref-name", remove.name());
    } else if (change instanceof Change.SetStatistics set) {
      // Older servers require the id beside the file.
      return update("set-statistics", "statistics", set.file().toJson())
          .put("snapshot-id", set.file().snapshotId());
    }
    return update(
        "set-partition-statistics",
        "partition-statistics",
        ((Change.SetPartitionStatistics) change).file().toJson());
  }

  private static ObjectNode update(String action, String field, Object value) {
    return Json.object().put("action", action).set(field, Json.of(value));
  }
}

package dev.serac.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.serac.catalog.Proposal;
import dev.serac.error.SeracException;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.storage.Environment;
import java.util.Optional;

/** What a REST server makes of the client's commit requests, without HTTP. */
public final class RestRules {
  private RestRules() {}

  /** The next version, unless the server refuses the proposal. */
  public static Optional<TableMetadata> apply(Proposal proposal, TableMetadata current) {
    for (JsonNode requirement :
        CommitRequest.of(proposal.base(), proposal.changes()).get("requirements")) {
      if (!holds(requirement, current)) {
        return Optional.empty();
      }
    }
    try {
      return proposal.snapshot().filter(added -> isOfOlderFormat(added, current)).isPresent()
          ? Optional.empty()
          : Optional.of(current.apply(proposal.changes(), Environment.nowMillis()));
    } catch (SeracException badRequest) {
      return Optional.empty();
    }
  }

  public static boolean rulesOut(Proposal proposal, TableMetadata latest) {
    return CommitRequest.canNoLongerHold(proposal, latest);
  }

  private static boolean isOfOlderFormat(Snapshot added, TableMetadata table) {
    return (table.formatVersion() >= 2 && added.sequenceNumber() == 0 && added.parentId() != null)
        || (table.formatVersion() >= 3 && added.firstRowId() == null);
  }

  private static boolean holds(JsonNode requirement, TableMetadata table) {
    String field = requirement.get("type").asText().substring("assert-".length());
    int number = requirement.path(field).asInt();
    return switch (field) {
      case "table-uuid" -> table.uuid().equals(requirement.get("uuid").asText());
      case "ref-snapshot-id" ->
          table.head(requirement.get("ref").asText()).map(Snapshot::id).orElse(-1L)
              == requirement.get("snapshot-id").asLong(-1);
      case "last-assigned-field-id" -> table.lastColumnId() == number;
      case "current-schema-id" -> table.schema().id() == number;
      case "last-assigned-partition-id" -> table.lastPartitionId() == number;
      case "default-spec-id" -> table.spec().id() == number;
      case "default-sort-order-id" -> table.sortOrder().id() == number;
      default -> throw new AssertionError(requirement);
    };
  }
}

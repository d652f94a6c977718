package dev.serac.metadata;

import dev.serac.error.SeracException;
import dev.serac.metadata.TableMetadata.MetadataLogEntry;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The content of a metadata file. It changes only before a TableMetadata holds it. */
final class Draft implements Serializable {
  int formatVersion = 1;
  String uuid = "";
  String location = "";
  long lastUpdatedMillis;
  Layout layout = Layout.EMPTY;
  History history = new History();
  Map<String, String> properties = new LinkedHashMap<>();
  List<MetadataLogEntry> metadataLog = List.of();

  Draft copy() {
    Draft copy = new Draft();
    copy.formatVersion = formatVersion;
    copy.uuid = uuid;
    copy.location = location;
    copy.lastUpdatedMillis = lastUpdatedMillis;
    copy.layout = layout;
    copy.history = history.copy();
    copy.properties.putAll(properties);
    copy.metadataLog = metadataLog;
    return copy;
  }

  /** Compares all that a change can set. */
  boolean describesSameAs(Draft other) {
    return state().equals(other.state());
  }

  private List<Object> state() {
    return List.of(
        formatVersion,
        uuid,
        location,
        layout,
        properties,
        history.snapshots,
        history.refs,
        history.statistics,
        history.partitionStatistics);
  }

  void apply(Change change) {
    if (change instanceof Change.OfLayout) {
      layout = layout.apply(change);
    } else if (change instanceof Change.OfHistory) {
      if (change instanceof Change.AddSnapshot add) {
        lastUpdatedMillis = Math.max(lastUpdatedMillis, add.snapshot().timestampMillis());
      }
      history.apply(change);
    } else if (change instanceof Change.AssignUuid assign) {
      uuid = assign.uuid();
    } else if (change instanceof Change.UpgradeFormatVersion upgrade) {
      upgrade(upgrade.formatVersion());
    } else if (change instanceof Change.SetLocation set) {
      location = set.location().replaceFirst("(?<=[^/:])/+$", "");
    } else if (change instanceof Change.SetProperties set) {
      properties.putAll(set.updates());
    } else {
      properties.keySet().removeAll(((Change.RemoveProperties) change).removals());
    }
  }

  private void upgrade(int version) {
    if (version < formatVersion || version > TableMetadata.MAX_FORMAT_VERSION) {
      throw SeracException.invalid(
          "Cannot set format-version to %d. Use %d to %d: a table cannot go back to an older version.",
          version, formatVersion, TableMetadata.MAX_FORMAT_VERSION);
    }
    formatVersion = version;
  }
}

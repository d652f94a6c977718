package dev.serac.metadata;

import dev.serac.error.SeracException;
import dev.serac.partition.PartitionField;
import dev.serac.partition.PartitionRules;
import dev.serac.partition.PartitionSpec;
import dev.serac.partition.Plain;
import dev.serac.partition.SortOrder;
import dev.serac.schema.Field;
import dev.serac.schema.Json;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Schema;
import dev.serac.schema.SchemaJson;
import dev.serac.schema.SchemaRules;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One version of a table, immutable (spec, "Table Metadata"). */
public final class TableMetadata implements Serializable {
  public static final int MAX_FORMAT_VERSION = 3;
  public static final String NAME_MAPPING = "schema.name-mapping.default";

  /** From when a snapshot was the head of main. */
  public record SnapshotLogEntry(long timestampMillis, long snapshotId) implements Serializable {}

  /** An earlier metadata file, and when it was written. */
  public record MetadataLogEntry(long timestampMillis, String file) implements Serializable {}

  private final Draft content;
  private final @Nullable String metadataFile;
  private final Settings settings;
  private transient volatile @Nullable Schema allFields;

  TableMetadata(Draft content, @Nullable String metadataFile) {
    this.content = content;
    this.metadataFile = metadataFile;
    this.settings = new Settings(content.properties);
  }

  /** The first version of a table, from changes such as {@link TableDefinition#creation}'s. */
  public static TableMetadata create(List<Change> changes, long nowMillis) {
    return new TableMetadata(new Draft(), null).apply(changes, nowMillis);
  }

  /**
   * The next version, which is in no file yet. Its time never runs backwards, since other engines
   * refuse such a table.
   */
  public TableMetadata apply(List<? extends Change> changes, long nowMillis) {
    Draft next = content.copy();
    next.lastUpdatedMillis = Math.max(nowMillis, lastUpdatedMillis());
    changes.forEach(next::apply);
    next.history.logMain(content.history, next.lastUpdatedMillis);
    if (!next.layout.equals(content.layout)) {
      checkLayout(next);
    }
    List<MetadataLogEntry> log = new ArrayList<>(content.metadataLog);
    if (metadataFile != null) {
      log.add(new MetadataLogEntry(lastUpdatedMillis(), metadataFile));
    }
    int kept = Math.max(1, TableProperties.previousVersionsMax(new Settings(next.properties)));
    next.metadataLog = List.copyOf(log.subList(Math.max(0, log.size() - kept), log.size()));
    return new TableMetadata(next, null);
  }

  private void checkLayout(Draft next) {
    Layout layout = next.layout;
    Schema schema = layout.schemas().current();
    SchemaRules.check(schema, next.formatVersion);
    PartitionRules.check(schema, layout.specs().current(), layout.orders().current());
    if (!content.layout.equals(Layout.EMPTY)) {
      specs().forEach(spec -> PartitionRules.checkPromotion(spec, schema(), schema));
    }
  }

  /** Whether some changes that add no snapshot are all in force already. */
  public boolean reflects(List<Change> changes) {
    Draft next = content.copy();
    try {
      changes.forEach(next::apply);
    } catch (SeracException contradiction) {
      return false;
    }
    return next.describesSameAs(content);
  }

  /** This version, as held by a file. */
  public TableMetadata storedAt(String file) {
    return new TableMetadata(content, file);
  }

  /** The file that holds this version, or null before it is committed. */
  public @Nullable String metadataFile() {
    return metadataFile;
  }

  public int formatVersion() {
    return content.formatVersion;
  }

  /** Empty for a version 1 table that was never given one. */
  public String uuid() {
    return content.uuid;
  }

  /** The table's folder, without a trailing slash. */
  public String location() {
    return content.location;
  }

  /** Where a new manifest, manifest list, statistics or metadata file of this name belongs. */
  public String metadataPath(String fileName) {
    String folder = settings.text("write.metadata.path", location() + "/metadata").strip();
    return folder.endsWith("/") ? folder + fileName : folder + "/" + fileName;
  }

  public long lastUpdatedMillis() {
    return content.lastUpdatedMillis;
  }

  public Map<String, String> properties() {
    return Collections.unmodifiableMap(content.properties);
  }

  /** The properties, for typed access. */
  public Settings settings() {
    return settings;
  }

  public Schema schema() {
    return content.layout.schemas().current();
  }

  /** The schema that a snapshot was written with, or the current one if that is not recorded. */
  public Schema schemaOf(Snapshot snapshot) {
    Integer id = snapshot.schemaId();
    return id == null ? schema() : content.layout.schemas().byId().getOrDefault(id, schema());
  }

  public List<Schema> schemas() {
    return content.layout.schemas().all();
  }

  /**
   * Every field that the table has had, in its newest type, for binding old specs, sort orders and
   * equality deletes. A dropped field is optional, and renamed if its name was taken since.
   */
  public Schema allFields() {
    Schema all = allFields;
    if (all == null) {
      all = content.layout.allFields();
      allFields = all;
    }
    return all;
  }

  public int lastColumnId() {
    return content.layout.lastColumnId();
  }

  /** The field ids for files that have none. */
  public NameMapping nameMapping() {
    try {
      return settings
          .find(NAME_MAPPING)
          .map(Json::parse)
          .map(SchemaJson::nameMapping)
          .orElse(NameMapping.EMPTY);
    } catch (SeracException e) {
      throw SeracException.invalid(
              "The property %s of the table at %s is not a name mapping (%s). Correct or unset it.",
              NAME_MAPPING, location(), e.getMessage())
          .causedBy(e);
    }
  }

  public PartitionSpec spec() {
    return content.layout.specs().current();
  }

  public PartitionSpec spec(int specId) {
    return content.layout.specs().get(specId);
  }

  public List<PartitionSpec> specs() {
    return content.layout.specs().all();
  }

  /** The type of a spec's tuples, also where a source column has been dropped. */
  public StructType partitionType(int specId) {
    return spec(specId).partitionType(allFields());
  }

  /**
   * The fields of all specs whose sources the table still has, in order of id and under their
   * newest names. One tuple of this type can describe a partition of any spec.
   */
  public StructType unionPartitionType() {
    Map<Integer, Field> byId = new TreeMap<>();
    for (PartitionSpec spec :
        specs().stream().sorted(Comparator.comparingInt(PartitionSpec::id)).toList()) {
      List<Field> typed = spec.partitionType(schema()).fields();
      for (int i = 0; i < typed.size(); i++) {
        PartitionField field = spec.fields().get(i);
        if (schema().find(field.sourceId()).isPresent()) {
          // Version 1 turns a dropped field to void, which hides the type of its old values.
          byId.merge(
              field.fieldId(),
              typed.get(i),
              (older, newer) ->
                  field.transform() == Plain.VOID ? older.withName(newer.name()) : newer);
        }
      }
    }
    return new StructType(List.copyOf(byId.values()));
  }

  public int lastPartitionId() {
    return content.layout.lastPartitionId();
  }

  public SortOrder sortOrder() {
    return content.layout.orders().current();
  }

  public List<SortOrder> sortOrders() {
    return content.layout.orders().all();
  }

  /** Whether two versions have the same schemas, specs and sort orders. */
  public boolean hasLayoutOf(TableMetadata other) {
    return content.layout.equals(other.content.layout);
  }

  Layout layout() {
    return content.layout;
  }

  public long lastSequenceNumber() {
    return content.history.lastSequenceNumber;
  }

  /** The sequence number of the next snapshot, which in format version 1 is always zero. */
  public long nextSequenceNumber() {
    return formatVersion() == 1 ? 0 : lastSequenceNumber() + 1;
  }

  public long nextRowId() {
    return content.history.nextRowId;
  }

  /** The retained snapshots, in the order that they were added. */
  public List<Snapshot> snapshots() {
    return List.copyOf(content.history.snapshots.values());
  }

  public Optional<Snapshot> snapshot(long snapshotId) {
    return Optional.ofNullable(content.history.snapshots.get(snapshotId));
  }

  public Optional<Snapshot> currentSnapshot() {
    return head(Ref.MAIN);
  }

  /** The snapshot that a branch or tag points at. */
  public Optional<Snapshot> head(String refName) {
    return Optional.ofNullable(content.history.refs.get(refName))
        .flatMap(ref -> snapshot(ref.snapshotId()));
  }

  /** A snapshot's parent, unless it has none or that has expired. */
  public Optional<Snapshot> parent(Snapshot snapshot) {
    return Optional.ofNullable(snapshot.parentId()).flatMap(this::snapshot);
  }

  /** A snapshot and its retained ancestors, newest first. */
  public List<Snapshot> ancestors(Snapshot newest) {
    List<Snapshot> line = new ArrayList<>();
    for (Snapshot next = newest; next != null; next = parent(next).orElse(null)) {
      if (line.size() > content.history.snapshots.size()) {
        throw SeracException.inFile(
            String.valueOf(metadataFile), SeracException.corrupt("%s is its own ancestor", next));
      }
      line.add(next);
    }
    return line;
  }

  public Map<String, Ref> refs() {
    return Collections.unmodifiableMap(content.history.refs);
  }

  public List<SnapshotLogEntry> snapshotLog() {
    return Collections.unmodifiableList(content.history.log);
  }

  public List<MetadataLogEntry> metadataLog() {
    return content.metadataLog;
  }

  /** The files of the versions between an earlier one and this, unless the log has forgotten it. */
  public Optional<List<String>> filesAfter(TableMetadata earlier) {
    List<String> files = metadataLog().stream().map(MetadataLogEntry::file).toList();
    int index = files.lastIndexOf(String.valueOf(earlier.metadataFile));
    return index < 0 ? Optional.empty() : Optional.of(files.subList(index + 1, files.size()));
  }

  public List<StatisticsFile> statistics() {
    return List.copyOf(content.history.statistics.values());
  }

  public List<PartitionStatisticsFile> partitionStatistics() {
    return List.copyOf(content.history.partitionStatistics.values());
  }
}

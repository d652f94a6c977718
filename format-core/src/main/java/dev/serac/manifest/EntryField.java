package dev.serac.manifest;

import static dev.serac.schema.Field.optional;
import static dev.serac.schema.Field.required;
import static dev.serac.schema.Primitive.BINARY;
import static dev.serac.schema.Primitive.INT;
import static dev.serac.schema.Primitive.LONG;
import static dev.serac.schema.Primitive.STRING;

import dev.serac.format.ColumnMetrics;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The fields of a manifest entry and of its file, in stored order (spec, "Manifests"). */
@SuppressWarnings("ImmutableEnumChecker") // A field without defaults is immutable.
public enum EntryField {
  STATUS(1, required(0, "status", INT)),
  SNAPSHOT_ID(1, optional(1, "snapshot_id", LONG)),
  SEQUENCE_NUMBER(2, optional(3, "sequence_number", LONG)),
  FILE_SEQUENCE_NUMBER(2, optional(4, "file_sequence_number", LONG)),
  CONTENT(2, required(134, "content", INT)),
  PATH(1, required(100, "file_path", STRING)),
  FORMAT(1, required(101, "file_format", STRING)),
  PARTITION(1, required(102, "partition", StructType.of())),
  RECORD_COUNT(1, required(103, "record_count", LONG)),
  FILE_SIZE(1, required(104, "file_size_in_bytes", LONG)),
  BLOCK_SIZE(1, required(105, "block_size_in_bytes", LONG)),
  COLUMN_SIZES(1, statistics(108, "column_sizes", 117, LONG)),
  VALUE_COUNTS(1, statistics(109, "value_counts", 119, LONG)),
  NULL_COUNTS(1, statistics(110, "null_value_counts", 121, LONG)),
  NAN_COUNTS(1, statistics(137, "nan_value_counts", 138, LONG)),
  LOWER_BOUNDS(1, statistics(125, "lower_bounds", 126, BINARY)),
  UPPER_BOUNDS(1, statistics(128, "upper_bounds", 129, BINARY)),
  KEY_METADATA(1, optional(131, "key_metadata", BINARY)),
  SPLIT_OFFSETS(1, optional(132, "split_offsets", ListType.of(133, LONG, true))),
  EQUALITY_IDS(2, optional(135, "equality_ids", ListType.of(136, INT, true))),
  SORT_ORDER_ID(1, optional(140, "sort_order_id", INT)),
  FIRST_ROW_ID(3, optional(142, "first_row_id", LONG)),
  REFERENCED_DATA_FILE(2, optional(143, "referenced_data_file", STRING)),
  CONTENT_OFFSET(3, optional(144, "content_offset", LONG)),
  CONTENT_SIZE(3, optional(145, "content_size_in_bytes", LONG));

  /** The struct that holds the fields of the file. */
  public static final Field DATA_FILE = required(2, "data_file", StructType.of());

  /** Version 1 requires a block size, which no reader uses. */
  private static final long DEFAULT_BLOCK_SIZE = 64L << 20;

  private final int firstVersion;
  private final Field field;

  EntryField(int firstVersion, Field field) {
    this.firstVersion = firstVersion;
    this.field = field;
  }

  private static Field statistics(int id, String name, int keyId, Type valueType) {
    return optional(id, name, MapType.of(keyId, INT, keyId + 1, valueType, true));
  }

  public Field field() {
    return field;
  }

  /** Whether this lies within {@link #DATA_FILE}. */
  public boolean describesFile() {
    return compareTo(CONTENT) >= 0;
  }

  public boolean isStatistic() {
    return field.type() instanceof MapType;
  }

  boolean isIn(int formatVersion) {
    return this == BLOCK_SIZE ? formatVersion == 1 : formatVersion >= firstVersion;
  }

  /** The type of an entry with some of these fields, which must be in stored order. */
  static StructType entryType(
      Collection<EntryField> parts, StructType partitionType, int formatVersion) {
    List<Field> entry = new ArrayList<>();
    List<Field> file = new ArrayList<>();
    for (EntryField part : parts) {
      Field field =
          switch (part) {
            case PARTITION -> part.field.withType(partitionType);
            case SNAPSHOT_ID -> part.field.withRequired(formatVersion == 1);
            default -> part.field;
          };
      (part.describesFile() ? file : entry).add(field);
    }
    entry.add(DATA_FILE.withType(new StructType(file)));
    return new StructType(entry);
  }

  /** This field's value in an entry, as a manifest stores it. */
  @Nullable Object valueIn(ManifestEntry entry) {
    ContentFile file = entry.file();
    ContentFile.Blob blob = file.blob();
    return switch (this) {
      case STATUS -> entry.status().code();
      case SNAPSHOT_ID -> entry.snapshotId();
      case SEQUENCE_NUMBER -> assigned(entry.dataSequenceNumber());
      case FILE_SEQUENCE_NUMBER -> assigned(entry.fileSequenceNumber());
      case CONTENT -> file.content().code();
      case PATH -> file.path();
      case FORMAT -> file.format().name();
      case PARTITION -> file.partition().values();
      case RECORD_COUNT -> file.recordCount();
      case FILE_SIZE -> file.sizeInBytes();
      case BLOCK_SIZE -> DEFAULT_BLOCK_SIZE;
      case COLUMN_SIZES -> byFieldId(file, ColumnMetrics::sizeInBytes);
      case VALUE_COUNTS -> byFieldId(file, ColumnMetrics::valueCount);
      case NULL_COUNTS -> byFieldId(file, ColumnMetrics::nullCount);
      case NAN_COUNTS -> byFieldId(file, ColumnMetrics::nanCount);
      case LOWER_BOUNDS -> byFieldId(file, ColumnMetrics::lowerBound);
      case UPPER_BOUNDS -> byFieldId(file, ColumnMetrics::upperBound);
      case KEY_METADATA -> file.keyMetadata();
      case SPLIT_OFFSETS -> unlessEmpty(file.metrics().splitOffsets());
      case EQUALITY_IDS -> unlessEmpty(file.equalityIds());
      case SORT_ORDER_ID -> file.sortOrderId();
      case FIRST_ROW_ID -> file.firstRowId();
      case REFERENCED_DATA_FILE -> file.referencedDataFile();
      case CONTENT_OFFSET -> blob == null ? null : blob.offset();
      case CONTENT_SIZE -> blob == null ? null : blob.length();
    };
  }

  static @Nullable Long assigned(long sequenceNumber) {
    return sequenceNumber == ManifestEntry.UNASSIGNED ? null : sequenceNumber;
  }

  private static @Nullable List<?> unlessEmpty(List<?> values) {
    return values.isEmpty() ? null : values;
  }

  private static @Nullable Map<Integer, Object> byFieldId(
      ContentFile file, Function<ColumnMetrics, @Nullable Object> statistic) {
    if (file.metrics().columns().isEmpty()) {
      return null;
    }
    Map<Integer, Object> values = new TreeMap<>();
    file.metrics()
        .columns()
        .forEach(
            (fieldId, metrics) -> {
              Object value = statistic.apply(metrics);
              if (value != null) {
                values.put(fieldId, value);
              }
            });
    return values;
  }
}

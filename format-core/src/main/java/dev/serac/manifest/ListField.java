package dev.serac.manifest;

import static dev.serac.schema.Field.optional;
import static dev.serac.schema.Field.required;
import static dev.serac.schema.Primitive.BINARY;
import static dev.serac.schema.Primitive.BOOLEAN;
import static dev.serac.schema.Primitive.INT;
import static dev.serac.schema.Primitive.LONG;
import static dev.serac.schema.Primitive.STRING;

import dev.serac.manifest.ManifestFile.FieldSummary;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.StructType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a manifest list, in stored order (spec, "Manifest Lists"). */
@SuppressWarnings("ImmutableEnumChecker") // A field without defaults is immutable.
enum ListField {
  PATH(1, required(500, "manifest_path", STRING)),
  LENGTH(1, required(501, "manifest_length", LONG)),
  SPEC_ID(1, required(502, "partition_spec_id", INT)),
  CONTENT(2, required(517, "content", INT)),
  SEQUENCE_NUMBER(2, required(515, "sequence_number", LONG)),
  MIN_SEQUENCE_NUMBER(2, required(516, "min_sequence_number", LONG)),
  ADDED_SNAPSHOT_ID(1, required(503, "added_snapshot_id", LONG)),
  ADDED_FILES(1, required(504, "added_files_count", INT)),
  EXISTING_FILES(1, required(505, "existing_files_count", INT)),
  DELETED_FILES(1, required(506, "deleted_files_count", INT)),
  ADDED_ROWS(1, required(512, "added_rows_count", LONG)),
  EXISTING_ROWS(1, required(513, "existing_rows_count", LONG)),
  DELETED_ROWS(1, required(514, "deleted_rows_count", LONG)),
  PARTITIONS(
      1,
      optional(
          507,
          "partitions",
          ListType.of(
              508,
              StructType.of(
                  required(509, "contains_null", BOOLEAN),
                  optional(518, "contains_nan", BOOLEAN),
                  optional(510, "lower_bound", BINARY),
                  optional(511, "upper_bound", BINARY)),
              true))),
  FIRST_ROW_ID(3, optional(520, "first_row_id", LONG));

  private final int firstVersion;
  private final Field field;

  ListField(int firstVersion, Field field) {
    this.firstVersion = firstVersion;
    this.field = field;
  }

  static List<ListField> in(int formatVersion) {
    return Arrays.stream(values()).filter(part -> part.firstVersion <= formatVersion).toList();
  }

  static StructType typeOf(List<ListField> parts) {
    return new StructType(parts.stream().map(ListField::field).toList());
  }

  Field field() {
    return field;
  }

  @Nullable Object valueIn(ManifestFile file) {
    return switch (this) {
      case PATH -> file.path();
      case LENGTH -> file.length();
      case SPEC_ID -> file.specId();
      case CONTENT -> file.holdsDeletes() ? 1 : 0;
      case SEQUENCE_NUMBER -> file.sequenceNumber();
      case MIN_SEQUENCE_NUMBER -> file.minSequenceNumber();
      case ADDED_SNAPSHOT_ID -> file.addedSnapshotId();
      case ADDED_FILES -> file.added().files();
      case EXISTING_FILES -> file.existing().files();
      case DELETED_FILES -> file.deleted().files();
      case ADDED_ROWS -> file.added().rows();
      case EXISTING_ROWS -> file.existing().rows();
      case DELETED_ROWS -> file.deleted().rows();
      case PARTITIONS -> file.partitions().stream().map(ListField::row).toList();
      case FIRST_ROW_ID -> file.firstRowId();
    };
  }

  private static List<@Nullable Object> row(FieldSummary summary) {
    return Arrays.asList(
        summary.containsNull(), summary.containsNaN(), summary.lowerBound(), summary.upperBound());
  }
}

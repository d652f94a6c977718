package dev.serac.schema;

/** Fields with the ids that the spec reserves ("Reserved Field IDs"). */
public final class ReservedFields {
  private static final int TOP = Integer.MAX_VALUE;

  public static final Field FILE = Field.required(TOP - 1, "_file", Primitive.STRING);
  public static final Field POSITION = Field.required(TOP - 2, "_pos", Primitive.LONG);
  public static final Field DELETED = Field.required(TOP - 3, "_deleted", Primitive.BOOLEAN);
  public static final Field SPEC_ID = Field.required(TOP - 4, "_spec_id", Primitive.INT);
  public static final int PARTITION_ID = TOP - 5;
  public static final Field DELETE_FILE_PATH =
      Field.required(TOP - 101, "file_path", Primitive.STRING);
  public static final Field DELETE_POSITION = Field.required(TOP - 102, "pos", Primitive.LONG);
  public static final int DELETE_ROW_ID = TOP - 103;
  public static final Field CHANGE_TYPE =
      Field.required(TOP - 104, "_change_type", Primitive.STRING);
  public static final Field CHANGE_ORDINAL =
      Field.optional(TOP - 105, "_change_ordinal", Primitive.INT);
  public static final Field COMMIT_SNAPSHOT_ID =
      Field.optional(TOP - 106, "_commit_snapshot_id", Primitive.LONG);
  public static final Field ROW_ID = Field.optional(TOP - 107, "_row_id", Primitive.LONG);
  public static final Field LAST_UPDATED_SEQUENCE_NUMBER =
      Field.optional(TOP - 108, "_last_updated_sequence_number", Primitive.LONG);

  private ReservedFields() {}

  /** The {@code _partition} column, whose type depends on the table. */
  public static Field partition(StructType type) {
    return Field.optional(PARTITION_ID, "_partition", type);
  }

  public static boolean isReserved(int fieldId) {
    return fieldId > TOP - 200;
  }
}

package dev.serac.data.read;

import dev.serac.deletes.KeySet;
import dev.serac.error.SeracException;
import dev.serac.manifest.ContentFile;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import java.util.List;
import java.util.Set;

/**
 * The fields by which an equality delete file matches rows, in the order of their ids.
 *
 * @param projection what to read from the delete file
 */
record KeyFields(List<FieldPath> paths, StructType projection) {
  /** The key of a delete file, in the types that {@code fields} gives it. */
  static KeyFields of(ContentFile deletes, Schema fields) {
    Set<Integer> ids = Set.copyOf(deletes.equalityIds());
    return new KeyFields(ids.stream().sorted().map(fields::require).toList(), fields.select(ids));
  }

  /** Refuses a key that does not name single values of the table. */
  static void check(ContentFile deletes, Schema allFields) {
    boolean valid =
        deletes.equalityIds().stream()
            .map(allFields::find)
            .allMatch(path -> path.filter(KeyFields::isSingleValue).isPresent());
    if (!valid || deletes.equalityIds().isEmpty()) {
      throw SeracException.unsupported(
          "Equality delete file %s matches rows by field ids %s, which are not all primitive columns of the table. Compact the table with the engine that wrote it.",
          deletes.path(), deletes.equalityIds());
    }
  }

  private static boolean isSingleValue(FieldPath path) {
    Type type = path.field().type();
    return !path.isRepeated() && !type.isNested() && type != Primitive.VARIANT;
  }

  KeySet newSet(long expectedSize) {
    return KeySet.of(paths.stream().map(path -> path.field().type()).toList(), expectedSize);
  }

  /** Finds the key's columns in a batch of some schema that holds them. */
  List<Column> columnsOf(Batch batch, Schema schema) {
    return paths.stream().map(path -> batch.column(schema, path.field().id())).toList();
  }
}

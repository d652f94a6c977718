package dev.serac.schema;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column or nested field. The id is its identity; everything else can change.
 *
 * @param initialDefault the value in rows written before the field existed, in {@link Values}' form
 * @param writeDefault the value in new rows that leave the field out
 */
public record Field(
    int id,
    String name,
    Type type,
    boolean required,
    @Nullable String doc,
    @Nullable Object initialDefault,
    @Nullable Object writeDefault)
    implements Serializable {

  public static Field of(int id, String name, Type type, boolean required) {
    return new Field(id, name, type, required, null, null, null);
  }

  public static Field required(int id, String name, Type type) {
    return of(id, name, type, true);
  }

  public static Field optional(int id, String name, Type type) {
    return of(id, name, type, false);
  }

  public Field withId(int newId) {
    return new Field(newId, name, type, required, doc, initialDefault, writeDefault);
  }

  public Field withName(String newName) {
    return new Field(id, newName, type, required, doc, initialDefault, writeDefault);
  }

  public Field withType(Type newType) {
    return new Field(id, name, newType, required, doc, initialDefault, writeDefault);
  }

  public Field withRequired(boolean newRequired) {
    return new Field(id, name, type, newRequired, doc, initialDefault, writeDefault);
  }

  public Field withDoc(@Nullable String newDoc) {
    return new Field(id, name, type, required, newDoc, initialDefault, writeDefault);
  }

  public Field withDefaults(@Nullable Object newInitial, @Nullable Object newWrite) {
    return new Field(id, name, type, required, doc, newInitial, newWrite);
  }
}

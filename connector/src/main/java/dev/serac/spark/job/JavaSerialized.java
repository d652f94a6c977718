package dev.serac.spark.job;

import java.io.Serializable;
import org.apache.spark.util.Utils;

/**
 * A value in Java's serialized form, for the places where Spark uses the serializer that the user
 * chose: Kryo 4 can rebuild neither records nor immutable collections.
 */
public final class JavaSerialized<T> implements Serializable {
  private final byte[] bytes;

  private JavaSerialized(byte[] bytes) {
    this.bytes = bytes;
  }

  public static <T> JavaSerialized<T> of(T value) {
    return new JavaSerialized<>(Utils.serialize(value));
  }

  public T get() {
    return Utils.deserialize(bytes, JavaSerialized.class.getClassLoader());
  }
}

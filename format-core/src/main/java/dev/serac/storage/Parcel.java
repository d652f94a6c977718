package dev.serac.storage;

import dev.serac.error.SeracException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A value that travels as one compressed array. Any serializer copies that quickly, Kryo included,
 * and as a cache key it lets each JVM unpack the value only once.
 */
final class Parcel<T extends Serializable> implements Serializable {
  private final byte[] bytes;
  private final int hash;

  Parcel(T value) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(new DeflaterOutputStream(packed))) {
      out.writeObject(value);
    } catch (IOException e) {
      throw SeracException.io("pack", "the storage settings", e);
    }
    bytes = packed.toByteArray();
    hash = Arrays.hashCode(bytes);
  }

  @SuppressWarnings("unchecked")
  T open() {
    try (ObjectInputStream in =
        new ObjectInputStream(new InflaterInputStream(new ByteArrayInputStream(bytes)))) {
      return (T) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw SeracException.io("unpack", "the storage settings", e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Parcel<?> that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}

package dev.serac.storage;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that one task hands to a later one. A few travel in the handoff itself, and more go through
 * a temporary file, so they neither crowd the driver nor vanish with an executor.
 */
public record Handoff(byte @Nullable [] content, @Nullable String path, long length)
    implements Serializable {

  public byte[] read(Storage storage) {
    return content != null ? content : storage.readAll(Objects.requireNonNull(path), length);
  }

  /** The temporary files of some handoffs. */
  public static List<String> paths(Collection<Handoff> handoffs) {
    return handoffs.stream().map(Handoff::path).filter(Objects::nonNull).toList();
  }

  /** Makes one task's handoffs. */
  public static final class Packer {
    private final Storage storage;
    private final String folder;
    private final List<String> stored = new ArrayList<>();
    private long inlineBytesLeft;

    /** At most {@code inlineBytes} in all stay out of storage. */
    public Packer(Storage storage, String folder, long inlineBytes) {
      this.storage = storage;
      this.folder = folder;
      this.inlineBytesLeft = inlineBytes;
    }

    public Handoff pack(byte[] content) {
      if (content.length <= inlineBytesLeft) {
        inlineBytesLeft -= content.length;
        return new Handoff(content, null, content.length);
      }
      String path = folder + "/" + Environment.newId();
      storage.write(path, content);
      stored.add(path);
      return new Handoff(null, path, content.length);
    }

    /** Deletes the temporary files of a task that has failed. */
    public void abort() {
      // A cancelled task has been interrupted, which would stop the deleting.
      Thread.interrupted();
      storage.delete(stored);
    }
  }
}

package dev.serac.storage;

import dev.serac.error.SeracException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Publishing on object stores, where it rests on a PUT with {@code If-None-Match: *}. */
public final class Publishing {
  private static final Map<String, Boolean> HONOURS_CONDITION = new ConcurrentHashMap<>();

  /** Sends one conditional PUT, never twice. */
  public interface ConditionalPut {
    /** Returns false if the store refused the request, for any reason that {@link #refuses}. */
    boolean send(String path, byte[] content);
  }

  private Publishing() {}

  /**
   * Whether an HTTP status says that a conditional PUT was not applied: the key exists, another
   * request is writing it, or the store has no such feature.
   */
  public static boolean refuses(int status) {
    return status == 412 || status == 409 || status == 501;
  }

  /**
   * Publishes a file. Some S3-compatible stores accept the condition and ignore it, so each one
   * other than Amazon's is tried once with a scratch file.
   *
   * @param endpoint the store's address, or "" for Amazon's
   */
  public static boolean publish(
      Storage storage, String endpoint, ConditionalPut put, String path, byte[] content) {
    boolean amazon = endpoint.isEmpty() || endpoint.matches(".*\\.amazonaws\\.com(\\.cn)?/?");
    if (!amazon && !HONOURS_CONDITION.computeIfAbsent(endpoint, key -> probe(storage, put, path))) {
      throw refusal(path, "the object store does not honour conditional writes (If-None-Match)");
    }
    return put.send(path, content);
  }

  private static boolean probe(Storage storage, ConditionalPut put, String beside) {
    String scratch = beside.substring(0, beside.lastIndexOf('/') + 1) + UUID.randomUUID() + ".tmp";
    boolean honoured = put.send(scratch, new byte[1]) && !put.send(scratch, new byte[2]);
    storage.delete(List.of(scratch));
    return honoured;
  }

  public static SeracException refusal(String path, String reason) {
    return SeracException.unsupported(
        "Cannot commit %s: %s, so concurrent commits could overwrite each other. Use a rest, jdbc, hive or glue catalog, or set single-writer=true on the catalog if only one job ever writes.",
        path, reason);
  }
}

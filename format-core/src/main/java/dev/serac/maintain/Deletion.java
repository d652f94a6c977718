package dev.serac.maintain;

import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes many files in bulk, on up to {@code concurrency} threads. */
public record Deletion(int concurrency) {
  public static final Deletion DEFAULT = new Deletion(16);

  private static final Logger LOG = LoggerFactory.getLogger(Deletion.class);

  /** As many as an object store takes in one request. */
  private static final int BATCH = 1000;

  public void run(Storage storage, List<String> paths) {
    AtomicInteger next = new AtomicInteger();
    int threads = Math.min(concurrency, (paths.size() + BATCH - 1) / BATCH);
    Workers.LOCAL.map(
        IntStream.range(0, threads).boxed().toList(),
        thread -> {
          for (int from = next.getAndAdd(BATCH);
              from < paths.size();
              from = next.getAndAdd(BATCH)) {
            int to = Math.min(from + BATCH, paths.size());
            storage.delete(paths.subList(from, to));
            LOG.info("Deleted files {} to {} of {}.", from + 1, to, paths.size());
          }
          return thread;
        });
  }
}

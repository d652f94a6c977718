package dev.serac.spark.job;

import dev.serac.manifest.ContentFile;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers.Step;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Runs the jobs by which a statement writes further files, and remembers those for its abort. */
public final class FileJobs {
  private final String description;
  private final Storage storage;
  private final List<ContentFile> written = new ArrayList<>();

  public FileJobs(String description, Storage storage) {
    this.description = description;
    this.storage = storage;
  }

  /**
   * The result for each item, in order.
   *
   * @param bytes how much the steps read in all
   * @param filesOf the files that a step made
   */
  public <T, R> List<R> run(
      long bytes, List<T> items, Step<T, R> step, Step<R, List<ContentFile>> filesOf) {
    List<R> results =
        SparkWorkers.forBytes(SparkSession.active(), description, bytes)
            .map(
                items,
                Step.writing(storage, step, result -> ContentFile.paths(filesOf.apply(result))));
    results.forEach(result -> written.addAll(filesOf.apply(result)));
    return results;
  }

  /** The files of every job that has finished. */
  public List<ContentFile> written() {
    return written;
  }
}

package dev.serac.spark.rowlevel;

import dev.serac.manifest.ContentFile;
import dev.serac.spark.job.FileJobs;
import java.io.Serializable;
import java.util.List;

/** A way to take dead rows out of a table. */
sealed interface Removal extends Serializable permits CopyOnWrite, MergeOnRead {
  /** Writes what that takes. The result accounts for {@code newFiles} too. */
  FileChanges apply(FileJobs jobs, List<TouchedFile> touched, List<ContentFile> newFiles);
}

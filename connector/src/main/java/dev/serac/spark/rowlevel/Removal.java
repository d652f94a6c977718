package dev.serac.spark.rowlevel;

import dev.serac.manifest.ContentFile;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** A way to take dead rows out of a table. */
sealed interface Removal extends Serializable permits CopyOnWrite, MergeOnRead {
  /** Writes what that takes. The result accounts for {@code newFiles} too. */
  FileChanges apply(
      SparkSession spark,
      String description,
      List<TouchedFile> touched,
      List<ContentFile> newFiles);
}

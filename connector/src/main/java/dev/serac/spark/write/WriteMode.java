package dev.serac.spark.write;

import dev.serac.commit.Operation;
import dev.serac.filter.Filter;
import dev.serac.manifest.ContentFile;
import java.util.List;

/** What becomes of a table's rows when a write adds its own. */
sealed interface WriteMode {
  Operation.Builder operation(List<ContentFile> files);

  record Append() implements WriteMode {
    @Override
    public Operation.Builder operation(List<ContentFile> files) {
      return Operation.append(files);
    }
  }

  record Overwrite(Filter filter) implements WriteMode {
    @Override
    public Operation.Builder operation(List<ContentFile> files) {
      return Operation.overwrite(filter, files);
    }
  }

  record ReplacePartitions() implements WriteMode {
    @Override
    public Operation.Builder operation(List<ContentFile> files) {
      return Operation.replacePartitions(files);
    }
  }
}

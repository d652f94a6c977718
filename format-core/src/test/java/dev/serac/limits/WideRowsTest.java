package dev.serac.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.data.read.FileReaders;
import dev.serac.data.write.FileWriters;
import dev.serac.format.BatchReader;
import dev.serac.format.BatchWriter;
import dev.serac.format.FileFormat;
import dev.serac.format.MetricsMode;
import dev.serac.format.MetricsModes;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ContentFile;
import dev.serac.partition.Partition;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.Primitive;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import dev.serac.vector.Batch;
import dev.serac.vector.ListColumn;
import dev.serac.vector.LongColumn;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WideRowsTest {
  private static final Storage STORAGE = new LocalStorage();
  private static final StructType TYPE =
      StructType.of(Field.required(1, "zeros", ListType.of(2, Primitive.LONG, true)));
  private static final int ROWS = 60;
  private static final int ELEMENTS = 100_000;

  /** Constant lists take next to no room in a file, so its size is no guide. */
  @ParameterizedTest
  @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
  void longListsAreReadInShortBatches(FileFormat format, @TempDir Path folder) {
    int rows = 0;
    try (BatchReader reader =
        FileReaders.open(STORAGE, write(format, folder + "/file"), ReadRequest.of(TYPE))) {
      for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
        assertThat(batch.size()).isLessThan(ROWS);
        assertThat(((ListColumn) batch.column(0)).elements().size())
            .isEqualTo(batch.size() * ELEMENTS);
        rows += batch.size();
      }
    }
    assertThat(rows).isEqualTo(ROWS);
  }

  private static ContentFile write(FileFormat format, String path) {
    ListColumn list = new ListColumn(new LongColumn());
    list.elements().resize(ELEMENTS);
    list.appendLast(ELEMENTS);
    MetricsModes none = new MetricsModes(MetricsMode.NONE, Map.of());
    try (BatchWriter writer =
        FileWriters.open(format, STORAGE.create(path), TYPE, Settings.EMPTY, none)) {
      for (int row = 0; row < ROWS; row++) {
        writer.write(new Batch(1, List.of(list)));
      }
      return ContentFile.data(path, format, Partition.of(0), writer.finish(), null);
    }
  }
}

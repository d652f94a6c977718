package dev.serac.manifest;

import static org.apache.iceberg.types.Types.NestedField.optional;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;

/** Has Apache Iceberg append, delete, merge manifests, evolve the spec and upgrade, at random. */
public final class RandomHistory {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()), optional(2, "p", Types.IntegerType.get()));

  private final Random random;
  private final ApacheTable apache;
  private final Table table;
  private final List<DataFile> live = new ArrayList<>();
  private final Set<String> withVector = new HashSet<>();

  private RandomHistory(Path folder, int firstVersion, long seed) {
    random = new Random(seed);
    apache =
        new ApacheTable(
            folder, firstVersion, PartitionSpec.builderFor(SCHEMA).identity("p").build());
    table = apache.table();
  }

  public static ApacheTable write(Path folder, int firstVersion, int lastVersion, long seed) {
    RandomHistory history = new RandomHistory(folder, firstVersion, seed);
    for (int step = 0; step < 20; step++) {
      if (step == 7) {
        history.table.updateProperties().set("format-version", "" + lastVersion).commit();
      } else if (step == 12) {
        history.table.updateSpec().removeField("p").commit();
      }
      history.step();
    }
    return history.apache;
  }

  private void step() {
    int choice =
        live.size() < 3 ? 0 : random.nextInt(apache.current().formatVersion() == 1 ? 3 : 7);
    switch (choice) {
      case 0, 1 -> append();
      case 2 -> table.newDelete().deleteFile(live.remove(random.nextInt(live.size()))).commit();
      case 3, 4 -> upsert();
      default -> deletePositions();
    }
  }

  private Metrics ids() {
    long first = random.nextInt(100);
    return apache.metrics("id", 0, null, first, first + random.nextInt(30));
  }

  private DataFile newFile() {
    Integer partition =
        table.spec().isPartitioned() && random.nextInt(4) > 0 ? random.nextInt(3) : null;
    DataFile file =
        table.spec().fields().isEmpty()
            ? apache.dataFile(ids())
            : apache.dataFile(ids(), partition);
    live.add(file);
    return file;
  }

  private void append() {
    AppendFiles append = random.nextBoolean() ? table.newAppend() : table.newFastAppend();
    append.appendFile(newFile()).appendFile(newFile()).appendFile(newFile()).commit();
  }

  private FileMetadata.Builder beside(DataFile file) {
    return apache.deleteFile(table.specs().get(file.specId()), file.partition());
  }

  private void upsert() {
    DataFile added = newFile();
    table
        .newRowDelta()
        .addRows(added)
        .addDeletes(beside(added).ofEqualityDeletes(1).withMetrics(ids()).build())
        .commit();
  }

  private void deletePositions() {
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    delta.addRows(newFile());
    DataFile target = live.get(random.nextInt(live.size()));
    FileMetadata.Builder delete = beside(target).ofPositionDeletes();
    if (apache.current().formatVersion() == 2) {
      delta.addDeletes(
          delete.withReferencedDataFile(random.nextBoolean() ? target.location() : null).build());
    } else if (withVector.add(target.location())) {
      delete.withFormat(FileFormat.PUFFIN).withReferencedDataFile(target.location());
      delta.addDeletes(delete.withContentOffset(4).withContentSizeInBytes(30).build());
    }
    delta.commit();
  }
}

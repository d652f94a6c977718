package dev.serac.manifest;

import static dev.serac.manifest.ApacheTable.STORAGE;
import static org.apache.iceberg.expressions.Expressions.and;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.expressions.Expressions.greaterThanOrEqual;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.filter.Filter;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.scan.Scan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.TableScan;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestInterchangeTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"1,1,1", "1,2,2", "2,2,3", "2,2,4", "2,3,5", "1,3,6", "3,3,7"})
  void plansEverySnapshotAsApacheIcebergDoes(int firstVersion, int lastVersion, long seed)
      throws IOException {
    ApacheTable apache = RandomHistory.write(folder, firstVersion, lastVersion, seed);
    TableMetadata metadata = apache.metadata();
    Filter filter = Filter.and(apache.column("p").equal(1), apache.column("id").atLeast(40L));

    assertThat(metadata.snapshots()).hasSize(20);
    for (Snapshot snapshot : metadata.snapshots()) {
      Scan ours = Scan.of(metadata, STORAGE, snapshot);
      TableScan theirs = apache.table().newScan().useSnapshot(snapshot.id());
      assertThat(Descriptions.of(ours.plan()))
          .containsExactlyInAnyOrderElementsOf(Descriptions.of(theirs));
      assertThat(Descriptions.of(ours.filter(filter).forMatchingRowsOnly().plan()))
          .containsExactlyInAnyOrderElementsOf(
              Descriptions.of(theirs.filter(and(equal("p", 1), greaterThanOrEqual("id", 40L)))));
    }
  }

  @ParameterizedTest
  @CsvSource({"1,1,1", "1,2,2", "2,2,3", "2,3,5", "3,3,7"})
  void apacheIcebergPlansTheSameFromManifestsThatWereRewritten(
      int firstVersion, int lastVersion, long seed) throws IOException {
    ApacheTable apache = RandomHistory.write(folder, firstVersion, lastVersion, seed);
    List<String> all = Descriptions.of(apache.table().newScan());
    List<String> some = Descriptions.of(selective(apache));
    TableMetadata metadata = apache.metadata();
    Snapshot snapshot = metadata.currentSnapshot().orElseThrow();
    Manifests manifests = apache.manifests();

    ManifestWriter writer =
        new ManifestWriter(
            STORAGE, metadata, snapshot.id(), () -> folder + "/" + UUID.randomUUID() + ".avro");
    manifests.list(snapshot).stream()
        .flatMap(file -> manifests.entries(file).stream())
        .forEach(entry -> writer.add(entry.isLive() ? entry.asExisting() : entry));
    STORAGE.delete(List.of(snapshot.manifestList()));
    ManifestList list =
        ManifestList.assign(STORAGE, metadata, snapshot.sequenceNumber(), writer.finish());
    list.write(STORAGE, snapshot.manifestList(), snapshot.id(), snapshot.parentId());
    apache.reload();
    Manifests.clearCache();

    assertThat(some).isNotEmpty().hasSizeLessThan(all.size());
    assertThat(Descriptions.of(apache.table().newScan())).containsExactlyInAnyOrderElementsOf(all);
    assertThat(Descriptions.of(selective(apache))).containsExactlyInAnyOrderElementsOf(some);
    assertThat(manifests.list(snapshot)).isEqualTo(list.manifests());
    assertThat(Descriptions.of(apache.scan().plan())).containsExactlyInAnyOrderElementsOf(all);
  }

  private static TableScan selective(ApacheTable apache) {
    return apache.table().newScan().filter(and(equal("p", 1), greaterThanOrEqual("id", 40L)));
  }
}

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
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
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
    ManifestList list = rewriteManifests(apache);

    assertThat(some).isNotEmpty().hasSizeLessThan(all.size());
    assertThat(Descriptions.of(apache.table().newScan())).containsExactlyInAnyOrderElementsOf(all);
    assertThat(Descriptions.of(selective(apache))).containsExactlyInAnyOrderElementsOf(some);
    assertThat(apache.manifests().list(apache.metadata().currentSnapshot().orElseThrow()))
        .isEqualTo(list.manifests());
    assertThat(Descriptions.of(apache.scan().plan())).containsExactlyInAnyOrderElementsOf(all);
  }

  @Test
  void apacheIcebergFindsUuidPartitionsOfEitherSign() throws IOException {
    Schema schema = new Schema(Types.NestedField.optional(1, "u", Types.UUIDType.get()));
    ApacheTable apache =
        new ApacheTable(folder, 2, PartitionSpec.builderFor(schema).identity("u").build());
    List<UUID> values =
        List.of(
            new UUID(1, 0),
            new UUID(Long.MAX_VALUE, 0),
            new UUID(Long.MIN_VALUE, 0),
            new UUID(-1, 0));
    values.forEach(value -> apache.append(new Metrics(1L, null, null, null, null), value));

    rewriteManifests(apache);

    for (UUID value : values) {
      assertThat(Descriptions.of(apache.table().newScan().filter(equal("u", value)))).hasSize(1);
      assertThat(apache.scan().filter(apache.column("u").equal(value)).plan().files()).hasSize(1);
    }
  }

  /** Puts Serac's manifests and list in place of those of the current snapshot. */
  private ManifestList rewriteManifests(ApacheTable apache) {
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
    return list;
  }

  private static TableScan selective(ApacheTable apache) {
    return apache.table().newScan().filter(and(equal("p", 1), greaterThanOrEqual("id", 40L)));
  }
}

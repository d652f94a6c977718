package dev.serac.maintain.manifests;

import static dev.serac.maintain.SmallTable.STORAGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.catalog.Table;
import dev.serac.commit.Fixtures;
import dev.serac.error.SeracException;
import dev.serac.maintain.SmallTable;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.scan.Scan;
import dev.serac.storage.CopyingWorkers;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestRewriteTest {
  private SmallTable table;

  /** Each of six manifests holds a file of every partition. */
  @BeforeEach
  void createTable(@TempDir Path folder) {
    table = new SmallTable(folder, 3, "db", "t");
    for (int commit = 0; commit < 6; commit++) {
      table.append(
          IntStream.range(0, 300)
              .mapToObj(p -> Fixtures.data(UUID.randomUUID().toString(), p))
              .toArray(ContentFile[]::new));
    }
    table.set("commit.manifest.target-size-bytes", "30000");
  }

  private ManifestRewrite rewrite() {
    return new ManifestRewrite(table.latest(), 0, CopyingWorkers.ALWAYS);
  }

  private List<ManifestEntry> entries() {
    return Fixtures.liveEntries(table.latest(), Fixtures.head(table.latest()));
  }

  @Test
  void clustersByPartitionAndKeepsEveryEntryWhole() {
    List<ManifestEntry> before = entries();
    ManifestRewrite.Result preview = rewrite().run(true);
    assertThat(entries()).isEqualTo(before);

    ManifestRewrite.Result result = rewrite().run(false);

    Table after = result.table();
    assertThat(List.of(result.rewritten(), result.added())).containsExactly(6, preview.added());
    assertThat(result.added()).isBetween(2, 5);
    assertThat(Set.copyOf(entries()))
        .isEqualTo(before.stream().map(ManifestEntry::asExisting).collect(Collectors.toSet()));
    assertThat(entries()).hasSameSizeAs(before);
    assertThat(
            Scan.of(after.metadata(), STORAGE, Fixtures.head(after))
                .filter(Fixtures.P.equal(7))
                .plan()
                .counts()
                .manifestsRead())
        .isOne();
  }

  @Test
  void aSecondRunDoesNothing() {
    table.set("commit.manifest.target-size-bytes", "8000000");
    assertThat(rewrite().run(false).added()).isOne();

    assertThat(rewrite().run(false).rewritten()).isZero();
  }

  @Test
  void survivesAnAppendButNotADeleteFromTheSameManifests() {
    ManifestRewrite first = rewrite();
    table.append(Fixtures.data("late", 0));
    first.run(false);
    assertThat(entries()).hasSize(1801);

    ManifestRewrite second = rewrite();
    table.deletePartition(0);
    Fixtures.assertFails(SeracException.Kind.CONFLICT, () -> second.run(false));
    assertThat(table.reachable()).containsAll(table.stored());
  }
}

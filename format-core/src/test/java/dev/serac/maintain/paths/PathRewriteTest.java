package dev.serac.maintain.paths;

import static dev.serac.maintain.SmallTable.STORAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.commit.Fixtures;
import dev.serac.commit.Operation;
import dev.serac.commit.Read;
import dev.serac.data.read.DeleteLoader;
import dev.serac.data.write.DeleteWriter;
import dev.serac.deletes.Positions;
import dev.serac.filter.Truth;
import dev.serac.maintain.SmallTable;
import dev.serac.maintain.check.TableCheck;
import dev.serac.metadata.Snapshot;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.storage.CopyingWorkers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PathRewriteTest {
  @TempDir Path folder;

  private static ScanFile onlyFile(Table table) {
    return Scan.of(table.metadata(), STORAGE, Fixtures.head(table)).plan().files().get(0);
  }

  private PathRewrite rewrite(SmallTable table, String source, String staging) {
    return new PathRewrite(
        table.latest(),
        new Relocation(source, folder + "/db/a much longer name", staging),
        CopyingWorkers.ALWAYS);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void deletesStillApplyInTheCopy(int formatVersion) {
    SmallTable table = new SmallTable(folder, formatVersion, "db", "t");
    Snapshot read = table.append(table.write(1, 1));
    DeleteWriter.Target dead = new DeleteWriter.Target(onlyFile(table.latest()), Positions.of(0));
    table.commit(
        Operation.changeRows(Read.of(read, Truth.FALSE, Read.Isolation.SNAPSHOT))
            .add(
                DeleteWriter.of(table.latest().metadata(), STORAGE, Map.of())
                    .write(List.of(dead))
                    .added()));

    PathRewrite.Result result =
        rewrite(table, table.location(), folder + "/staging").run(null, null);
    result.copies().forEach((from, to) -> STORAGE.write(to, STORAGE.readAll(from, -1)));
    Table copy = table.latest().catalog().load(TableName.of("db", "a much longer name"));
    STORAGE.delete(table.stored());

    ScanFile file = onlyFile(copy);
    assertThat(List.of(result.latestVersion(), result.manifests(), result.deleteFiles()))
        .containsExactly("v3.metadata.json", 2, 1);
    assertThat(DeleteLoader.positions(STORAGE, file.file().path(), file.deletes()).count()).isOne();
    assertThat(new TableCheck(copy, CopyingWorkers.ALWAYS).damage(true)).isEmpty();
  }

  @Test
  void refusesAWrongPrefixOrVersionAndStagingOverTheTable() {
    SmallTable table = new SmallTable(folder, 2, "db", "t2");

    assertThatThrownBy(() -> rewrite(table, folder + "/db/t", folder + "/staging").run(null, null))
        .hasMessageContaining("not under the source prefix");
    assertThatThrownBy(
            () ->
                rewrite(table, table.location(), folder + "/staging").run("v9.metadata.json", null))
        .hasMessageContaining("no version v9.metadata.json");
    assertThatThrownBy(() -> rewrite(table, table.location(), "file:" + table.location() + "/"))
        .hasMessageContaining("must differ");
  }
}

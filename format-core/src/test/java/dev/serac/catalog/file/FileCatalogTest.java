package dev.serac.catalog.file;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.commit.Fixtures.files;
import static dev.serac.error.SeracException.Kind.ALREADY_EXISTS;
import static dev.serac.error.SeracException.Kind.CORRUPT;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.CatalogContract;
import dev.serac.catalog.Outcome;
import dev.serac.catalog.Proposal;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.MetadataWriter;
import dev.serac.metadata.TableDefinition;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileCatalogTest extends CatalogContract {
  private static final Map<String, String> PRUNING =
      Map.of(
          "write.metadata.delete-after-commit.enabled",
          "true",
          "write.metadata.previous-versions-max",
          "1");
  private static final int COMMITS_PER_PROCESS = 15;

  @TempDir Path warehouse;

  @Override
  protected Catalog catalog() {
    return open(warehouse.toString(), Map.of());
  }

  private static Catalog open(String warehouse, Map<String, String> settings) {
    return new FileCatalog("files", warehouse, new LocalStorage(), new Settings(settings));
  }

  @Override
  protected boolean canRename() {
    return false;
  }

  @Override
  protected boolean storesNamespaceProperties() {
    return false;
  }

  private static Path metadata(Table table, String file) {
    return Path.of(table.metadata().metadataPath(file));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "", "99", "x", " 3\n", "missing"})
  void aWrongHintStillLeadsToTheLatestVersion(String hint) throws IOException {
    Table table = append(append(catalog().create(name, definition(2)), data("a", 1)), data("b", 1));
    Files.delete(metadata(table, "version-hint.text"));
    if (!hint.equals("missing")) {
      Files.writeString(metadata(table, "version-hint.text"), hint);
    }
    assertThat(files(append(table, data("c", 1)))).containsExactly("a", "b", "c");
  }

  @Test
  void unchangedMetadataIsNotParsedAgainButDamageIsSeen() throws IOException {
    Table table = catalog().create(name, definition(2));
    assertThat(catalog().load(name).metadata()).isSameAs(table.metadata());
    Files.writeString(metadata(table, "v1.metadata.json"), "{\"format-version\": 2, \"tab");
    assertFails(CORRUPT, () -> catalog().load(name)).withMessageContaining("v1.metadata.json");
  }

  @Test
  void aSlowWriterCannotTakeTheNameOfAPrunedVersion() {
    Table slow = catalog().create(name, definition(2).withProperties(PRUNING));
    List<Change> change = List.of(new Change.SetProperties(Map.of("slow", "yes")));
    Runnable overtaken = () -> List.of("a", "b", "c").forEach(file -> append(slow, data(file, 1)));

    assertThat(catalog().swap(Proposal.of(slow, change, 0, overtaken)))
        .isNotInstanceOf(Outcome.Committed.class);
    assertThat(catalog().swap(Proposal.of(slow, change, 0, () -> {})))
        .isInstanceOf(Outcome.Rejected.class);
    assertThat(files(slow)).containsExactly("a", "b", "c");
    assertThat(metadata(slow, "v1.metadata.json")).doesNotExist();
    assertThat(metadata(slow, "v3.metadata.json")).exists();
  }

  @Test
  void aSlowWriterNoticesPruningThatWasSwitchedOnMeanwhile() {
    Table slow = catalog().create(name, definition(2));
    List<Change> change = List.of(new Change.SetProperties(Map.of("slow", "yes")));
    Runnable overtaken =
        () -> {
          Committer.alter(slow, now -> Changes.properties(now, PRUNING, Set.of()));
          List.of("a", "b", "c").forEach(file -> append(slow, data(file, 1)));
        };

    assertThat(catalog().swap(Proposal.of(slow, change, 0, overtaken)))
        .isNotInstanceOf(Outcome.Committed.class);
    assertThat(files(slow)).containsExactly("a", "b", "c");
  }

  @Test
  void writersWithDifferentCodecsContendForOneName() {
    Table table = catalog().create(name, definition(2));
    Map<String, String> gzip = Map.of("write.metadata.compression-codec", " GZip");
    Committer.alter(table, now -> Changes.properties(now, gzip, Set.of()));

    assertThat(catalog().swap(Proposal.of(table, List.of(), 0, () -> {})))
        .isInstanceOf(Outcome.Rejected.class);
    assertThat(append(table, data("a", 1)).metadata().metadataFile())
        .endsWith("v3.gz.metadata.json");
    assertThat(files(table)).containsExactly("a");
  }

  @Test
  void theOlderSuffixOfACompressedVersionIsRead() throws IOException {
    Table table = append(catalog().create(name, definition(2)), data("a", 1));
    Files.delete(metadata(table, "v2.metadata.json"));
    Files.write(
        metadata(table, "v2.metadata.json.gz"), MetadataWriter.write(table.metadata(), true));
    assertThat(files(append(table, data("b", 1)))).containsExactly("a", "b");
  }

  @Test
  void aFolderIsWritableAndAMetadataFileIsReadOnly() {
    Table table = append(catalog().create(name, definition(2)), data("a", 1));
    append(catalog().load(FileCatalog.atPath(table.metadata().location() + "/")), data("b", 1));
    Table pinned =
        catalog().load(FileCatalog.atPath(requireNonNull(table.metadata().metadataFile())));

    assertThat(files(table)).containsExactly("a", "b");
    assertThat(files(pinned)).containsExactly("a");
    assertFails(INVALID_INPUT, () -> append(pinned, data("c", 1)))
        .withMessageContaining("read-only");
  }

  @Test
  void aTableIsNotCreatedOverOneOfAnotherCatalog() throws IOException {
    Table table = catalog().create(name, definition(2));
    Files.move(metadata(table, "v1.metadata.json"), metadata(table, "00000-abc.metadata.json"));
    assertFails(ALREADY_EXISTS, () -> catalog().create(name, definition(2)));
  }

  @Test
  void aTableDoesNotTakeTheFolderOfANamespaceThatIsInUse() {
    catalog().create(name, definition(2));
    assertFails(
        ALREADY_EXISTS, () -> catalog().create(TableName.of(namespace.get(0)), definition(2)));
  }

  @Test
  void aDroppedNamespaceShowsAgainOnceItHoldsATable() {
    catalog().create(name, definition(2));
    catalog().drop(name);
    catalog().dropNamespace(namespace);
    catalog().create(FileCatalog.atPath(warehouse + "/" + namespace.get(0) + "/u"), definition(2));
    assertThat(catalog().tables(namespace)).containsExactly(new TableName(namespace, "u"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "a/b", " "})
  void aNameCannotLeadOutOfItsFolder(String table) {
    assertFails(
        INVALID_INPUT, () -> catalog().create(new TableName(namespace, table), definition(2)));
  }

  @Test
  void theCatalogGivesDefaultsAndOverrides() {
    Catalog catalog =
        open(
            warehouse.toString(),
            Map.of(
                "table-default.a",
                "default",
                "table-default.b",
                "default",
                "table-override.c",
                "forced"));
    Table table =
        catalog.create(name, definition(2).withProperties(Map.of("b", "own", "c", "own")));
    assertThat(table.metadata().properties())
        .containsAllEntriesOf(Map.of("a", "default", "b", "own", "c", "forced"));
    assertThat(
            table
                .stageReplace(definition(2).withProperties(Map.of("c", "own")))
                .metadata()
                .properties())
        .containsEntry("c", "forced");
  }

  @Test
  void processesThatRaceLoseNoCommit() throws Exception {
    Table table = catalog().create(name, definition(2));
    List<Process> writers = new ArrayList<>();
    for (String writer : List.of("x", "y", "z")) {
      writers.add(
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-XX:TieredStopAtLevel=1",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Writer.class.getName(),
                  table.metadata().location(),
                  writer)
              .redirectError(warehouse.resolve(writer + ".log").toFile())
              .start());
    }
    try {
      for (Process writer : writers) {
        assertThat(writer.getInputStream().read()).isEqualTo('!');
      }
      for (Process writer : writers) {
        writer.getOutputStream().close();
      }
      for (Process writer : writers) {
        assertThat(writer.waitFor()).isZero();
      }
    } finally {
      writers.forEach(Process::destroy);
    }
    assertThat(files(table)).hasSize(3 * COMMITS_PER_PROCESS).doesNotHaveDuplicates();
  }

  /** Commits once to warm up, says so, and makes the rest when its input closes. */
  static final class Writer {
    public static void main(String[] args) throws IOException {
      Table table = open("/", Map.of()).load(FileCatalog.atPath(args[0]));
      for (int i = 0; i < COMMITS_PER_PROCESS; i++) {
        Committer.commit(table, Operation.append(List.of(data(args[1] + i, 1))).build());
        if (i == 0) {
          System.out.println('!');
          System.in.readAllBytes();
        }
      }
    }
  }

  @Test
  void anUnknownFileFormatIsRefusedBeforeTheTableExists() {
    TableDefinition csv =
        TableDefinition.of(Schema.of(Field.optional(1, "id", Primitive.INT)))
            .withProperties(Map.of("write.format.default", "csv"));
    Catalog files =
        new FileCatalog("files", warehouse.toString(), new LocalStorage(), Settings.EMPTY);
    assertThatThrownBy(() -> files.create(TableName.of("db", "text"), csv))
        .hasMessageContainingAll("csv", "parquet");
    assertThat(files.find(TableName.of("db", "text"))).isEmpty();
  }
}

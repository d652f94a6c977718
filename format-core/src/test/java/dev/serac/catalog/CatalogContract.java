package dev.serac.catalog;

import static dev.serac.commit.Fixtures.append;
import static dev.serac.commit.Fixtures.assertFails;
import static dev.serac.commit.Fixtures.commit;
import static dev.serac.commit.Fixtures.data;
import static dev.serac.commit.Fixtures.definition;
import static dev.serac.commit.Fixtures.files;
import static dev.serac.commit.Fixtures.head;
import static dev.serac.error.SeracException.Kind.ALREADY_EXISTS;
import static dev.serac.error.SeracException.Kind.CONFLICT;
import static dev.serac.error.SeracException.Kind.INVALID_INPUT;
import static dev.serac.error.SeracException.Kind.NOT_FOUND;
import static dev.serac.error.SeracException.Kind.UNSUPPORTED;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.Ref;
import dev.serac.metadata.TableDefinition;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Bucket;
import dev.serac.partition.Partition;
import dev.serac.partition.Plain;
import dev.serac.partition.SortOrder;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.storage.Workers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every catalog does. Each test works in a namespace of its own. */
public abstract class CatalogContract implements RaceContract {
  protected final List<String> namespace =
      List.of("ns" + UUID.randomUUID().toString().replace("-", ""));
  protected final TableName name = new TableName(namespace, "t");

  /** The catalog under test, the same throughout a test. */
  protected abstract Catalog catalog();

  @Override
  public Table racedTable() {
    return catalog().create(name, definition(2));
  }

  protected boolean canRename() {
    return true;
  }

  protected boolean storesNamespaceProperties() {
    return true;
  }

  @BeforeEach
  void createNamespace() {
    catalog().createNamespace(namespace, Map.of());
  }

  @Test
  void namespacesAreListedAndDroppedOnlyWhenEmpty() {
    assertThat(catalog().namespaces(List.of())).contains(namespace);
    assertFails(ALREADY_EXISTS, () -> catalog().createNamespace(namespace, Map.of()));
    append(catalog().create(name, definition(2)), data("a", 1));
    assertFails(INVALID_INPUT, () -> catalog().dropNamespace(namespace))
        .withMessageContaining("not empty");

    catalog().drop(name);
    assertThat(catalog().dropNamespace(namespace)).isTrue();
    assertThat(catalog().dropNamespace(namespace)).isFalse();
    assertThat(catalog().findNamespace(namespace)).isEmpty();
    assertThat(catalog().namespaces(List.of())).doesNotContain(namespace);
    assertFails(NOT_FOUND, () -> catalog().tables(namespace));
  }

  @Test
  void namespacePropertiesAreStoredOrRefused() {
    if (!storesNamespaceProperties()) {
      assertFails(
          UNSUPPORTED, () -> catalog().alterNamespace(namespace, Map.of("a", "1"), Set.of()));
      return;
    }
    catalog().alterNamespace(namespace, Map.of("a", "1", "b", "it's ü"), Set.of());
    catalog().alterNamespace(namespace, Map.of(), Set.of("a"));
    assertThat(catalog().findNamespace(namespace).orElseThrow())
        .containsEntry("b", "it's ü")
        .doesNotContainKey("a");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aCreatedTableLoadsAndTakesCommits(int version) {
    assertThat(catalog().find(name)).isEmpty();
    assertFails(NOT_FOUND, () -> catalog().load(name)).withMessageContaining(name.toString());
    Table created =
        catalog().create(name, definition(version).withProperties(Map.of("note", "a \"b\" 日本")));
    append(append(created, data("a", 1)), data("b", 2));

    TableMetadata loaded = catalog().load(name).metadata();
    assertThat(loaded.formatVersion()).isEqualTo(version);
    assertThat(loaded.hasLayoutOf(created.metadata())).isTrue();
    assertThat(loaded.properties()).containsEntry("note", "a \"b\" 日本");
    assertThat(loaded.snapshotLog()).hasSize(2);
    assertThat(files(created)).containsExactly("a", "b");
    assertThat(catalog().tables(namespace)).containsExactly(name);
    assertFails(ALREADY_EXISTS, () -> catalog().create(name, definition(version)));
  }

  @Test
  void aStagedTableAppearsWithItsDataAndOnlyOnce() {
    Table first = catalog().stageCreate(name, definition(2));
    Table second = catalog().stageCreate(name, definition(2));
    assertThat(catalog().find(name)).isEmpty();

    Table created = append(first, data("a", 1));
    assertFails(ALREADY_EXISTS, () -> append(second, data("b", 1)));
    assertThat(files(created)).containsExactly("a");
  }

  @Test
  void replacingKeepsHistoryAndNeverReusesAnId() {
    Table table = append(catalog().create(name, definition(2)), data("a", 1));
    Schema schema =
        Schema.of(
            Field.optional(1, "other", Primitive.STRING), Field.required(2, "id", Primitive.LONG));
    Table staged = table.stageReplace(TableDefinition.of(schema));
    assertThat(files(table)).containsExactly("a");

    append(staged, data("b", Partition.of(staged.metadata().spec().id()), 0));
    Table replaced = table.refresh();
    assertThat(files(replaced)).containsExactly("b");
    assertThat(head(replaced).parentId()).isNull();
    assertThat(files(replaced, head(table))).containsExactly("a");
    assertThat(replaced.metadata().schema().columns()).extracting(Field::id).containsExactly(4, 1);
  }

  @Test
  void aStaleProposalIsRejected() {
    Table stale = append(catalog().create(name, definition(2)), data("a", 1));
    Change tag = new Change.SetRef("x", Ref.tag(head(stale).id()));
    Table newer = append(stale, data("b", 1));
    Committer.alter(newer, table -> List.of(new Change.SetRef("x", Ref.tag(head(newer).id()))));

    assertThat(
            catalog().swap(Proposal.of(stale, List.of(tag), System.currentTimeMillis(), () -> {})))
        .isInstanceOf(Outcome.Rejected.class);
    assertThat(stale.refresh().metadata().head("x")).contains(head(newer));
  }

  @Test
  void metadataChangesAreStored() {
    Table table = append(append(catalog().create(name, definition(1)), data("a", 1)), data("b", 1));
    long first = table.metadata().snapshots().get(0).id();
    Ref branch = new Ref(head(table).id(), true, 2, 3L, 4L);
    List<SortOrder.Key> keys = List.of(new SortOrder.Key(1, Plain.IDENTITY, true, false));
    Committer.alter(
        table, now -> Changes.properties(now, Map.of("format-version", "2", "a", "1"), Set.of()));
    Committer.alter(table, now -> Changes.schema(now, edit -> edit.rename(List.of("ts"), "at")));
    Committer.alter(
        table, now -> Changes.spec(now, edit -> edit.add(List.of("id"), new Bucket(4), null)));
    Committer.alter(table, now -> Changes.sortOrder(now, keys));
    Committer.alter(
        table,
        now -> List.of(new Change.SetRef("b", branch), new Change.RemoveSnapshots(Set.of(first))));

    TableMetadata loaded = catalog().load(name).metadata();
    assertThat(loaded.formatVersion()).isEqualTo(2);
    assertThat(loaded.properties()).containsEntry("a", "1").doesNotContainKey("format-version");
    assertThat(loaded.schema().require(3).toString()).isEqualTo("at");
    assertThat(loaded.spec().fields().get(1).name()).isEqualTo("id_bucket_4");
    assertThat(loaded.sortOrder().keys()).isEqualTo(keys);
    assertThat(loaded.refs()).containsEntry("b", branch);
    assertThat(loaded.snapshots()).containsExactly(head(table));
  }

  @Test
  void racingWritersToTwoBranchesAllLand() {
    Table table = append(catalog().create(name, definition(3)), data("first", 1));
    commit(table, Operation.append(List.of()).branch("side"));
    Workers.LOCAL.map(
        IntStream.range(0, 6).boxed().toList(),
        i ->
            Committer.commit(
                table,
                Operation.append(List.of(data("f" + i, 1)))
                    .branch(i < 4 ? "main" : "side")
                    .build()));

    Table latest = table.refresh();
    assertThat(files(latest)).containsExactly("f0", "f1", "f2", "f3", "first");
    assertThat(files(latest, latest.metadata().head("side").orElseThrow()))
        .containsExactly("f4", "f5", "first");
    assertThat(latest.metadata().lastSequenceNumber()).isEqualTo(8);
    assertThat(latest.metadata().nextRowId()).isEqualTo(70);
  }

  @Test
  void aDroppedTableKeepsItsFilesAndItsWritersDoNotReachItsSuccessor() {
    Table old = append(catalog().create(name, definition(2)), data("a", 1));
    assertThat(catalog().drop(name)).isTrue();
    assertThat(catalog().drop(name)).isFalse();
    assertThat(old.storage().isFile(requireNonNull(head(old).manifestList()))).isTrue();
    assertFails(NOT_FOUND, () -> append(old, data("b", 1)));

    Table successor = append(catalog().create(name, definition(2)), data("c", 1));
    assertFails(CONFLICT, () -> append(old, data("b", 1))).withMessageContaining("dropped");
    assertThat(files(successor)).containsExactly("c");
  }

  @Test
  void aMetadataFileIsRegisteredUnderAFreeName() {
    Table table = append(catalog().create(name, definition(2)), data("a", 1));
    String file = requireNonNull(table.metadata().metadataFile());

    Table registered = catalog().register(new TableName(namespace, "again"), file);
    assertThat(files(append(registered, data("b", 1)))).containsExactly("a", "b");
    assertFails(ALREADY_EXISTS, () -> catalog().register(name, file));
  }

  @Test
  void renamingMovesTheNameOrIsRefused() {
    Table table = append(catalog().create(name, definition(2)), data("a", 1));
    TableName other = new TableName(namespace, "other");
    if (!canRename()) {
      assertFails(UNSUPPORTED, () -> catalog().rename(name, other));
      return;
    }
    catalog().rename(name, other);
    assertThat(catalog().tables(namespace)).containsExactly(other);
    assertThat(catalog().load(other).metadata().uuid()).isEqualTo(table.metadata().uuid());
    assertFails(NOT_FOUND, () -> catalog().rename(name, new TableName(namespace, "third")));
    catalog().create(name, definition(2));
    assertFails(ALREADY_EXISTS, () -> catalog().rename(name, other));
  }
}

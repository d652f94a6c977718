package dev.serac.limits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.commit.Committer;
import dev.serac.commit.Fixtures;
import dev.serac.commit.Operation;
import dev.serac.error.SeracException;
import dev.serac.filter.Truth;
import dev.serac.maintain.compact.Compaction;
import dev.serac.maintain.expire.Expiry;
import dev.serac.maintain.expire.Retention;
import dev.serac.maintain.manifests.ManifestRewrite;
import dev.serac.metadata.Change;
import dev.serac.rows.TableRows;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.OutputFile;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A write that the disk refuses leaves the table and its folder as they were. */
class UnwritableTest {
  private static final Storage DISK = new LocalStorage();
  private static final TableName NAME = TableName.of("db", "t");
  private static final String REMEDY = "room for it and that its folder is writable";

  @TempDir Path folder;

  private final AtomicInteger writesLeft = new AtomicInteger(Integer.MAX_VALUE);

  static List<Named<Consumer<Table>>> changes() {
    return List.of(
        Named.of("append", table -> TableRows.append(table, rows(3, 2))),
        Named.of(
            "delete",
            table -> Committer.commit(table, Operation.deleteWhere(Fixtures.P.equal(0)).build())),
        Named.of("alter", table -> set(table, "owner", "me")),
        Named.of(
            "compaction",
            table ->
                new Compaction(
                        table,
                        "main",
                        Truth.TRUE,
                        null,
                        Map.of("rewrite-all", "true"),
                        bytes -> Workers.LOCAL)
                    .run(false)),
        Named.of(
            "rewrite of manifests",
            table -> new ManifestRewrite(table, 0, bytes -> Workers.LOCAL).run(false)),
        Named.of(
            "expiry",
            table ->
                new Expiry(
                        table,
                        new Retention(Long.MAX_VALUE, 1, Set.of(), false),
                        bytes -> Workers.LOCAL)
                    .run(false)));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void atEveryWriteOfAChange(Consumer<Table> change) {
    failEveryWrite("parquet", change);
  }

  @ParameterizedTest
  @ValueSource(strings = {"orc", "avro"})
  void atEveryWriteOfOtherFormats(String format) {
    failEveryWrite(format, table -> TableRows.append(table, rows(3, 2)));
  }

  private void failEveryWrite(String format, Consumer<Table> change) {
    Table created = create(folder, filling(), Map.of("write.format.default", format));
    Table table = TableRows.append(TableRows.append(created, rows(2, 2)), rows(2, 2));
    List<Object> before = state(folder);
    for (int allowed = 0; ; allowed++) {
      writesLeft.set(allowed);
      try {
        change.accept(table);
        assertThat(allowed).isPositive();
        assertThat(table.refresh().metadata().metadataFile()).endsWith("v4.metadata.json");
        return;
      } catch (SeracException e) {
        assertThat(e).hasMessageContainingAll(folder.toString(), "No space left", REMEDY);
        assertThat(e.kind()).isEqualTo(SeracException.Kind.UNWRITABLE);
        assertThat(state(folder)).as("after %d writes", allowed).isEqualTo(before);
      }
    }
  }

  /** Permissions do not bind root, but nobody can create a file under a file. */
  @Test
  void inAFolderThatTakesNoFiles() throws IOException {
    Table table = create(folder, DISK, Map.of());
    Files.createFile(Path.of(table.metadata().location(), "data"));
    List<Object> before = state(folder);
    assertThatThrownBy(() -> TableRows.append(table, rows(3, 2)))
        .hasMessageContainingAll(table.metadata().location() + "/data/", REMEDY);
    assertThat(state(folder)).isEqualTo(before);
  }

  /** The system lets no file pass 32 KB, which is too little for a different one in each table. */
  @Test
  void whenTheSystemRefusesMoreBytes() throws Exception {
    Map<String, String> plain =
        Map.of(
            "write.parquet.compression-codec", "uncompressed",
            "write.manifest.compression-codec", "uncompressed");
    Map<String, String> refused =
        Map.of("rows", ".parquet", "files", ".avro", "history", ".metadata.json");
    List<String> warehouses = refused.keySet().stream().map(name -> folder + "/" + name).toList();
    warehouses.forEach(warehouse -> create(Path.of(warehouse), DISK, plain));
    set(load(folder.resolve("history"), DISK), "note", "x".repeat(100_000));
    List<List<Object>> before =
        warehouses.stream().map(Path::of).map(UnwritableTest::state).toList();

    Map<String, String> endings = ChildJvm.run("ulimit -f 64", Appender.class, warehouses);

    refused.forEach(
        (name, suffix) ->
            assertThat(endings.get(folder + "/" + name))
                .startsWith("UNWRITABLE Cannot write " + folder + "/" + name)
                .contains(suffix + ": java.io.IOException: File too large", REMEDY));
    assertThat(warehouses).map(Path::of).map(UnwritableTest::state).isEqualTo(before);
  }

  static final class Appender {
    private Appender() {}

    public static void main(String[] warehouses) {
      ChildJvm.tryEach(
          warehouses,
          warehouse ->
              TableRows.append(
                  load(Path.of(warehouse), DISK),
                  warehouse.endsWith("rows")
                      ? rows(20_000, 1)
                      : warehouse.endsWith("files") ? rows(300, 300) : rows(1, 1)));
    }
  }

  private static List<List<Object>> rows(int count, int partitions) {
    Random random = new Random(1);
    List<List<Object>> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      rows.add(Arrays.asList(random.nextLong(), i % partitions, null));
    }
    return rows;
  }

  private static FileCatalog catalog(Path warehouse, Storage storage) {
    return new FileCatalog("local", warehouse.toString(), storage, Settings.EMPTY);
  }

  private static Table create(Path warehouse, Storage storage, Map<String, String> properties) {
    return catalog(warehouse, storage)
        .create(NAME, Fixtures.definition(2).withProperties(properties));
  }

  private static Table load(Path warehouse, Storage storage) {
    return catalog(warehouse, storage).load(NAME);
  }

  private static void set(Table table, String key, String value) {
    Committer.alter(table, latest -> List.of(new Change.SetProperties(Map.of(key, value))));
  }

  /** The table's files and its rows. */
  private static List<Object> state(Path warehouse) {
    Set<String> files = new TreeSet<>();
    DISK.walk(warehouse.toString(), file -> files.add(file.path() + " " + file.length()));
    return List.of(files, TableRows.read(load(warehouse, DISK), Truth.TRUE));
  }

  private void spend(String path) {
    if (writesLeft.getAndDecrement() <= 0) {
      throw SeracException.unwritable(path, new IOException("No space left on device"));
    }
  }

  /** The local disk, which is full once {@link #writesLeft} calls have written to it. */
  private Storage filling() {
    Set<String> writes = Set.of("create", "write", "publish", "overwrite", "createFolder");
    return (Storage)
        Proxy.newProxyInstance(
            Storage.class.getClassLoader(),
            new Class<?>[] {Storage.class},
            (proxy, method, args) -> {
              if (writes.contains(method.getName())) {
                spend((String) args[0]);
              }
              try {
                Object result = method.invoke(DISK, args);
                return result instanceof OutputFile file ? new FillingFile(file) : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private final class FillingFile extends OutputFile {
    private final OutputFile file;

    FillingFile(OutputFile file) {
      this.file = file;
    }

    @Override
    public String path() {
      return file.path();
    }

    @Override
    public long position() {
      return file.position();
    }

    @Override
    public long finish() {
      spend(path());
      return file.finish();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      spend(path());
      file.write(bytes, offset, length);
    }

    @Override
    public void close() {
      file.close();
    }
  }
}

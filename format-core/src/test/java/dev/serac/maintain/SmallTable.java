package dev.serac.maintain;

import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.commit.Committer;
import dev.serac.commit.Fixtures;
import dev.serac.commit.Operation;
import dev.serac.data.write.DataWriter;
import dev.serac.data.write.WriteBudget;
import dev.serac.data.write.WriteSpec;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Change;
import dev.serac.metadata.Snapshot;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import dev.serac.vector.Batch;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A table on the local disk, with the schema of {@link Fixtures}, that keeps its latest version.
 */
public final class SmallTable {
  public static final Storage STORAGE = new LocalStorage();

  private Table table;

  public SmallTable(Path warehouse, int formatVersion, String... name) {
    FileCatalog catalog = new FileCatalog("local", warehouse.toString(), STORAGE, Settings.EMPTY);
    table = catalog.create(TableName.of(name), Fixtures.definition(formatVersion));
  }

  public Table latest() {
    table = table.refresh();
    return table;
  }

  public String location() {
    return table.metadata().location();
  }

  /** Writes a real file with one row, without committing it. */
  public ContentFile write(long id, int p) {
    WriteSpec spec = WriteSpec.of(table.metadata(), STORAGE);
    try (DataWriter writer = DataWriter.clustered(spec, WriteBudget.of(spec))) {
      writer.write(Batch.of(Fixtures.SCHEMA.struct(), List.of(Arrays.asList(id, p, null))));
      return writer.finish().get(0);
    }
  }

  /** Creates a file of no format under the table's folder, and returns its path. */
  public String touch(String relativePath) {
    String path = location() + "/" + relativePath;
    STORAGE.write(path, new byte[100]);
    return path;
  }

  public Snapshot commit(Operation.Builder operation) {
    var commit = Committer.commit(table, operation.build());
    table = commit.table();
    return commit.snapshot();
  }

  public Snapshot append(ContentFile... files) {
    return commit(Operation.append(List.of(files)));
  }

  public Snapshot deletePartition(int p) {
    return commit(Operation.deleteWhere(Fixtures.P.equal(p)));
  }

  public void alter(List<Change> changes) {
    table = Committer.alter(table, latest -> changes);
  }

  public void set(String key, String value) {
    alter(List.of(new Change.SetProperties(Map.of(key, value))));
  }

  public Set<String> stored() {
    Set<String> paths = new TreeSet<>();
    STORAGE.walk(location(), file -> paths.add(file.path()));
    paths.remove(location() + "/metadata/version-hint.text");
    return paths;
  }

  public Set<String> reachable() {
    return new Reachable(latest().metadata(), STORAGE, bytes -> Workers.LOCAL)
        .all().stream().map(Reachable.Need::path).collect(Collectors.toSet());
  }
}

package dev.serac.servers.soak;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Catalogs;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.commit.Read;
import dev.serac.data.write.DataWriter;
import dev.serac.data.write.WriteBudget;
import dev.serac.data.write.WriteSpec;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Term;
import dev.serac.loopback.race.Contender;
import dev.serac.loopback.race.Entry.Ending;
import dev.serac.loopback.race.Venue;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableDefinition;
import dev.serac.partition.Plain;
import dev.serac.rows.TableRows;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.settings.Settings;
import dev.serac.vector.Batch;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * The soak's table and its writer. Each commit adds a row with its id. Some also read a counter
 * row, replace it with the next number and note that number, so a lost update shows as a number
 * taken twice.
 */
public final class Ledger implements Contender {
  static final int COMMIT = 0;
  static final int COUNTER = 1;
  static final long NO_NUMBER = 0;

  private static final Schema SCHEMA =
      Schema.of(
          Field.required(1, "kind", Primitive.INT),
          Field.required(2, "id", Primitive.LONG),
          Field.required(3, "number", Primitive.LONG));
  private static final Filter IS_COUNTER = Term.of(SCHEMA, "kind").equal(COUNTER);

  private final Settings settings;
  private Catalog catalog;

  public Ledger(Map<String, String> settings) {
    this.settings = new Settings(settings);
  }

  /** Opens the catalog within a commit, since that can be hit by a fault too. */
  private Catalog catalog() {
    if (catalog == null) {
      catalog = Catalogs.open(Venue.CATALOG, settings, new Configuration());
    }
    return catalog;
  }

  Table create(String name) {
    catalog().createNamespace(List.of(Venue.NAMESPACE), Map.of());
    Table table =
        catalog()
            .create(
                TableName.of(Venue.NAMESPACE, name),
                TableDefinition.of(SCHEMA).partitionedBy(Plain.IDENTITY, "kind"));
    return TableRows.append(table, List.of(List.of(COUNTER, 0L, 0L)));
  }

  static boolean increments(long id) {
    return id % 4 == 3;
  }

  @Override
  public void commit(String name, long id) {
    Table table = catalog().load(TableName.of(Venue.NAMESPACE, name));
    if (increments(id)) {
      increment(table, id);
    } else {
      TableRows.append(table, List.of(List.of(COMMIT, id, NO_NUMBER)));
    }
  }

  /**
   * A commit that is said to have failed loses its files, as in Spark. Had it landed, that would
   * show.
   */
  private void increment(Table table, long id) {
    Snapshot read = table.metadata().currentSnapshot().orElseThrow();
    List<ScanFile> old =
        Scan.of(table.metadata(), table.storage(), read).filter(IS_COUNTER).plan().files();
    long next = (Long) TableRows.read(table, IS_COUNTER).get(0).get(2) + 1;
    WriteSpec spec = WriteSpec.of(table.metadata(), table.storage());
    try (DataWriter writer = DataWriter.fanOut(spec, WriteBudget.of(spec))) {
      writer.write(
          Batch.of(
              SCHEMA.struct(), List.of(List.of(COUNTER, 0L, next), List.of(COMMIT, id, next))));
      Operation update =
          Operation.changeRows(Read.of(read, IS_COUNTER, Read.Isolation.SERIALIZABLE))
              .remove(old.stream().map(ScanFile::file).toList())
              .add(writer.finish())
              .build();
      try {
        Committer.commit(table, update);
      } catch (SeracException e) {
        if (meaning(e) != Ending.UNKNOWN) {
          writer.abort();
        }
        throw e;
      }
    }
  }

  @Override
  public Ending meaning(RuntimeException failure) {
    if (!(failure instanceof SeracException own)) {
      throw failure;
    }
    return switch (own.kind()) {
      case CONFLICT -> Ending.BEATEN;
      case COMMIT_UNKNOWN -> Ending.UNKNOWN;
      case IO -> Ending.FAILED;
      default -> throw failure;
    };
  }
}

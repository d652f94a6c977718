package dev.serac.bench.commits;

import dev.serac.loopback.race.Contender;
import dev.serac.loopback.race.Entry;
import dev.serac.loopback.race.Race;
import dev.serac.loopback.race.Venue;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The command line. Apache Iceberg creates each table and reads it back, whichever engine writes.
 */
@Command(
    name = "benchmarks/commits",
    sortOptions = false,
    description = "Counts the commits that eight JVMs make to one table, with default settings.")
@SuppressWarnings("FieldCanBeFinal") // picocli assigns the fields.
public final class CommitRate implements Callable<Integer> {
  static final long FILE_ROWS = 1000;
  static final long FILE_BYTES = 100_000;

  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));

  private enum Engine {
    ICEBERG(IcebergAppender.class),
    SERAC(SeracAppender.class);

    private final Class<? extends Contender> appender;

    Engine(Class<? extends Contender> appender) {
      this.appender = appender;
    }
  }

  @Parameters(
      paramLabel = "CATALOG",
      description = "Any of ${COMPLETION-CANDIDATES}; by default all.")
  private Set<Venue.Kind> catalogs = EnumSet.allOf(Venue.Kind.class);

  @Option(
      names = {"-e", "--engines"},
      split = ",",
      paramLabel = "ENGINE",
      description = "Run only these: ${COMPLETION-CANDIDATES}.")
  private Set<Engine> engines = EnumSet.allOf(Engine.class);

  @Option(names = "--warm-up", description = "Seconds on another table first (${DEFAULT-VALUE}).")
  private int warmUpSeconds = 5;

  @Option(names = "--seconds", description = "Seconds that are counted (${DEFAULT-VALUE}).")
  private int seconds = 12;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  @SuppressWarnings("UnusedVariable")
  private boolean help;

  private CommitRate() {}

  /** Exits with 1 if Serac lost a commit. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new CommitRate()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  /** The one file of a commit, which exists only in metadata. */
  static String fileOf(long id) {
    return "/data/" + id + ".parquet";
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    System.out.println(Score.HEADER);
    boolean lost = false;
    for (Venue.Kind kind : catalogs) {
      Venue venue = Venue.start(kind);
      Catalog catalog = Venue.apacheCatalog(venue.direct());
      ((SupportsNamespaces) catalog).createNamespace(Namespace.of(Venue.NAMESPACE));
      for (Engine engine : engines) {
        Score score = race(engine, venue, catalog);
        System.out.println(score.row(lowerCase(kind), lowerCase(engine)));
        lost |= engine == Engine.SERAC && score.lost() > 0;
      }
    }
    return lost ? 1 : 0;
  }

  private Score race(Engine engine, Venue venue, Catalog catalog)
      throws IOException, InterruptedException {
    String timed = lowerCase(engine);
    String warmUp = timed + "_warm_up";
    catalog.createTable(TableIdentifier.of(Venue.NAMESPACE, warmUp), SCHEMA);
    Table table = catalog.createTable(TableIdentifier.of(Venue.NAMESPACE, timed), SCHEMA);
    try (Race race = new Race(engine.appender, venue.direct(), warmUp)) {
      race.awaitEach(journal -> journal.size() > 1);
      Thread.sleep(Duration.ofSeconds(warmUpSeconds).toMillis());
      long start = System.currentTimeMillis();
      race.moveTo(timed);
      Thread.sleep(Duration.ofSeconds(seconds).toMillis());
      long end = System.currentTimeMillis();
      List<Entry> journal =
          race.finish().stream().filter(entry -> entry.table().equals(timed)).toList();
      return new Score(journal, files(table), start, end);
    }
  }

  private static Set<String> files(Table table) throws IOException {
    table.refresh();
    Set<String> files = new HashSet<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(task -> files.add(task.file().location()));
    }
    return files;
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}

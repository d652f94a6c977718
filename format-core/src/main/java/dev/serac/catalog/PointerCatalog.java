package dev.serac.catalog;

import dev.serac.error.SeracException;
import dev.serac.metadata.MetadataWriter;
import dev.serac.metadata.TableDefinition;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.TableProperties;
import dev.serac.settings.Settings;
import dev.serac.storage.Environment;
import dev.serac.storage.Storage;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A catalog that keeps, for each table, the path of its current metadata file. */
public abstract class PointerCatalog implements Catalog {
  private static final Pattern VERSION = Pattern.compile("/v?(\\d{1,9})[-.][^/]*$");

  private final String name;
  private final Storage storage;
  private final Settings settings;

  protected PointerCatalog(String name, Storage storage, Settings settings) {
    this.name = name;
    this.storage = storage;
    this.settings = settings;
  }

  /** The table's current metadata file, if it exists. */
  protected abstract Optional<String> pointer(TableName table);

  /**
   * Points a table at {@code next}'s file if it points at {@code expected}, or creates it if that
   * is null. The request is never sent twice.
   *
   * @return false if the table was not as expected. A {@link SeracException} of a kind other than
   *     {@code IO} or {@code COMMIT_UNKNOWN} means that nothing changed; any other failure leaves
   *     it open.
   */
  protected abstract boolean movePointer(
      TableName table, @Nullable String expected, TableMetadata next);

  /** The folder under which a namespace's tables go by default. */
  protected abstract String namespaceLocation(List<String> namespace);

  /** The one spelling of a name, where several lead to the same table. */
  protected TableName storedName(TableName table) {
    return table;
  }

  /** The version in a file that a pointer names. */
  protected final TableMetadata read(String file) {
    return MetadataFiles.readUnique(storage, file);
  }

  /** The file of a version that is passed to {@link #movePointer}. */
  protected static String fileOf(TableMetadata stored) {
    return Objects.requireNonNull(stored.metadataFile());
  }

  @Override
  public final Settings settings() {
    return settings;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final Optional<Table> find(TableName table) {
    return pointer(table).flatMap(file -> readOrFollow(storedName(table), file));
  }

  /** A file can be pruned between finding and reading it, and then the pointer has moved on. */
  private Optional<Table> readOrFollow(TableName table, String file) {
    try {
      return Optional.of(Table.loaded(this, table, storage, read(file)));
    } catch (SeracException e) {
      if (e.kind() != SeracException.Kind.NOT_FOUND || pointer(table).equals(Optional.of(file))) {
        throw e;
      }
      return find(table);
    }
  }

  @Override
  public final Table stageCreate(TableName table, TableDefinition definition) {
    String uuid = Environment.newId().toString();
    // Without the suffix, a table that takes a renamed one's name would also share its folder.
    String suffix = settings.flag("unique-table-location", true) ? "-" + uuid.replace("-", "") : "";
    String location =
        definition.location() != null
            ? definition.location()
            : Folders.under(namespaceLocation(table.namespace()), List.of(table.name())) + suffix;
    Table staged =
        Table.toCreate(
            this, table, storage, definition.inCatalog(settings).creation(uuid, location));
    if (pointer(table).isPresent()) {
      throw staged.alreadyExists();
    }
    return staged;
  }

  @Override
  public final Table register(TableName table, String metadataFile) {
    Table registered =
        Table.loaded(this, table, storage, MetadataFiles.read(storage, metadataFile));
    if (!movePointer(table, null, registered.metadata())) {
      throw registered.alreadyExists();
    }
    return registered;
  }

  @Override
  public Outcome swap(Proposal proposal) {
    TableName table = proposal.table().name();
    String expected = proposal.base() == null ? null : proposal.base().metadataFile();
    boolean gzip = TableProperties.gzipsMetadata(proposal.next().settings());
    String file =
        proposal
            .next()
            .metadataPath(
                String.format(
                    Locale.ROOT,
                    "%05d-%s%s.metadata.json",
                    versionAfter(expected),
                    Environment.newId(),
                    gzip ? ".gz" : ""));
    byte[] bytes = MetadataWriter.write(proposal.next(), gzip);
    storage.write(file, bytes);
    proposal.awaitFiles().run();
    try {
      if (!movePointer(table, expected, proposal.next().storedAt(file))) {
        // A client library may have sent the request again, and met its own first try.
        if (!hasLanded(table, file)) {
          storage.delete(List.of(file));
          return new Outcome.Rejected();
        }
      }
    } catch (RuntimeException | Error e) {
      if (e instanceof SeracException own
          && own.kind() != SeracException.Kind.IO
          && own.kind() != SeracException.Kind.COMMIT_UNKNOWN) {
        storage.delete(List.of(file));
        throw own;
      }
      return new Outcome.Unknown(e);
    }
    MetadataFiles.prune(proposal);
    return new Outcome.Committed(
        Table.loaded(this, table, storage, MetadataFiles.remember(file, bytes, proposal.next())));
  }

  private boolean hasLanded(TableName table, String file) {
    try {
      return find(table)
          .filter(found -> MetadataFiles.descendsFrom(found.metadata(), file))
          .isPresent();
    } catch (SeracException e) {
      throw SeracException.io("look for the commit in", table.toString(), e);
    }
  }

  private static int versionAfter(@Nullable String file) {
    Matcher version = VERSION.matcher(file == null ? "" : file);
    return version.find() ? Integer.parseInt(version.group(1)) + 1 : 0;
  }
}

package dev.serac.simulation;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.Folders;
import dev.serac.catalog.MetadataFiles;
import dev.serac.catalog.Outcome;
import dev.serac.catalog.PointerCatalog;
import dev.serac.catalog.Proposal;
import dev.serac.catalog.Table;
import dev.serac.catalog.TableName;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.catalog.rest.RestRules;
import dev.serac.commit.MemoryStorage;
import dev.serac.error.SeracException;
import dev.serac.metadata.MetadataWriter;
import dev.serac.metadata.TableMetadata;
import dev.serac.settings.Settings;
import dev.serac.storage.Environment;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The storage and the catalog that all clients share. */
final class Service {
  /** How the next version comes to be current. */
  enum Kind {
    /** By being first to publish a numbered file. */
    FILES,
    /** By moving a pointer that is still at the version built on, as over JDBC. */
    POINTER,
    /** By a server that applies the changes to whichever version meets their requirements. */
    REST
  }

  private static final String WAREHOUSE = "/warehouse";

  /** The files, without delays or faults. */
  final MemoryStorage disk = new MemoryStorage();

  private final Kind kind;
  private @Nullable String current;
  private int versions;

  Service(Kind kind) {
    this.kind = kind;
  }

  Catalog connect(MemoryStorage.Hook network) {
    return switch (kind) {
      case FILES -> new FileCatalog("files", WAREHOUSE, disk.view(network), Settings.EMPTY);
      case POINTER -> new Pointer(network);
      case REST -> new Rest(network);
    };
  }

  /** The metadata file that is truly current. */
  @Nullable String currentFile() {
    String next = WAREHOUSE + "/db/t/metadata/v" + (versions + 1) + ".metadata.json";
    if (kind == Kind.FILES && disk.isFile(next)) {
      versions++;
      current = next;
    }
    return current;
  }

  private class Pointer extends PointerCatalog {
    final MemoryStorage.Hook network;

    Pointer(MemoryStorage.Hook network) {
      super("pointer", disk.view(network), Settings.EMPTY);
      this.network = network;
    }

    @Override
    protected Optional<String> pointer(TableName table) {
      return ((Optional<?>) network.around("load", "", () -> Optional.ofNullable(current)))
          .map(String.class::cast);
    }

    @Override
    protected boolean movePointer(TableName table, @Nullable String expected, TableMetadata next) {
      return (boolean)
          network.around(
              "swap",
              fileOf(next),
              () -> {
                boolean holds = Objects.equals(current, expected);
                current = holds ? fileOf(next) : current;
                return holds;
              });
    }

    @Override
    protected String namespaceLocation(List<String> namespace) {
      return Folders.under(WAREHOUSE, namespace);
    }

    @Override
    public List<List<String>> namespaces(List<String> parent) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Map<String, String>> findNamespace(List<String> namespace) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void createNamespace(List<String> namespace, Map<String, String> properties) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void alterNamespace(
        List<String> namespace, Map<String, String> updates, Set<String> removals) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean dropNamespace(List<String> namespace) {
      throw new UnsupportedOperationException();
    }

    @Override
    public List<TableName> tables(List<String> namespace) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void rename(TableName from, TableName to) {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean drop(TableName table) {
      throw new UnsupportedOperationException();
    }
  }

  /** The requirements are the real client's. */
  private final class Rest extends Pointer {
    Rest(MemoryStorage.Hook network) {
      super(network);
    }

    @Override
    public Outcome swap(Proposal proposal) {
      if (proposal.base() == null) {
        return super.swap(proposal);
      }
      proposal.awaitFiles().run();
      try {
        Table table = proposal.table();
        return network.around("swap", "", () -> serve(proposal)) instanceof TableMetadata next
            ? new Outcome.Committed(Table.loaded(this, table.name(), table.storage(), next))
            : new Outcome.Rejected();
      } catch (SeracException lost) {
        return new Outcome.Unknown(lost);
      }
    }

    @Override
    public boolean rulesOut(Proposal proposal, TableMetadata latest) {
      return RestRules.rulesOut(proposal, latest);
    }

    private Object serve(Proposal proposal) {
      Optional<TableMetadata> next = RestRules.apply(proposal, MetadataFiles.read(disk, current));
      if (next.isEmpty()) {
        return false;
      }
      current = next.get().metadataPath(Environment.newId() + ".metadata.json");
      byte[] bytes = MetadataWriter.write(next.get(), false);
      disk.write(current, bytes);
      return MetadataFiles.remember(current, bytes, next.get());
    }
  }
}

package dev.serac.catalog.file;

import dev.serac.catalog.MetadataFiles;
import dev.serac.catalog.Outcome;
import dev.serac.catalog.Proposal;
import dev.serac.catalog.Table;
import dev.serac.error.SeracException;
import dev.serac.metadata.MetadataWriter;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.TableProperties;
import dev.serac.storage.FileInfo;
import dev.serac.storage.Storage;
import dev.serac.storage.Workers;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table whose versions are the files {@code metadata/vN.metadata.json}; the highest is current.
 */
record TableFolder(Storage storage, String location) {
  private static final String HINT = "/version-hint.text";
  private static final Pattern NUMBERED =
      Pattern.compile("(?:^|/)v(\\d{1,18})(?:\\.gz)?\\.metadata\\.json(?:\\.gz)?$");

  /** On a busy table the hint is often a little behind, and a listing grows with the history. */
  private static final int MAX_HINT_LAG = 3;

  /** The latest version. The hint saves a listing, but may be stale, empty or missing. */
  Optional<TableMetadata> load() {
    long hint = hint();
    return hinted(hint, hint + MAX_HINT_LAG).filter(this::isTrusted).or(this::listed);
  }

  /**
   * Like {@link #load}, but a round trip sooner if one of this folder's versions is still current.
   */
  Optional<TableMetadata> reload(TableMetadata known) {
    long version = versionOf(Objects.requireNonNull(known.metadataFile()));
    List<Supplier<Optional<?>>> probes =
        List.of(() -> hinted(version, version), () -> Optional.of(hint()));
    List<Optional<?>> found = Workers.LOCAL.map(probes, Supplier::get);
    return found
        .get(0)
        .filter(current -> found.get(1).equals(Optional.of(version)))
        .map(TableMetadata.class::cast)
        .filter(this::isTrusted)
        .or(this::load);
  }

  private Optional<TableMetadata> hinted(long hinted, long last) {
    if (hinted == 0 || hinted > last) {
      return Optional.empty();
    }
    List<Supplier<Optional<?>>> probes =
        List.of(
            () -> read(file(hinted, false)),
            () -> Optional.of(file(hinted + 1, false)).filter(storage::isFile),
            () -> Optional.of(file(hinted + 1, true)).filter(storage::isFile));
    List<Optional<?>> found = Workers.LOCAL.map(probes, Supplier::get);
    return found.get(1).isPresent() || found.get(2).isPresent()
        ? hinted(hinted + 1, last)
        : found.get(0).map(TableMetadata.class::cast).or(() -> read(file(hinted, true)));
  }

  /** A listed file can be pruned before it is read, and then a newer one exists. */
  private Optional<TableMetadata> listed() {
    return newest().flatMap(file -> read(file).filter(this::isTrusted).or(this::listed));
  }

  /** Pruning can leave gaps among the numbers, and frees names that a slow writer may take. */
  private boolean isTrusted(TableMetadata version) {
    return !prunes(version) || isNewest(Objects.requireNonNull(version.metadataFile()));
  }

  private Optional<String> newest() {
    return versions().stream().max(Comparator.comparingLong(TableFolder::versionOf));
  }

  private boolean isNewest(String file) {
    return newest().map(TableFolder::versionOf).orElse(0L) == versionOf(file);
  }

  private static boolean prunes(TableMetadata version) {
    return TableProperties.deletesOldMetadata(version.settings());
  }

  List<String> versions() {
    return storage.list(location + "/metadata").stream()
        .map(FileInfo::path)
        .filter(path -> versionOf(path) > 0)
        .toList();
  }

  /** Whether any catalog keeps a table's metadata here. */
  boolean holdsAnyTable() {
    return storage.list(location + "/metadata").stream()
        .anyMatch(file -> file.name().matches(".*\\.metadata\\.json(\\.gz)?"));
  }

  /** Whether a version is one of this folder's, and so can be succeeded here. */
  boolean holds(TableMetadata version) {
    String file = Objects.requireNonNull(version.metadataFile());
    return file.startsWith(location + "/metadata/") && versionOf(file) > 0;
  }

  Outcome swap(Proposal proposal) {
    TableMetadata base = proposal.base();
    if (!isStillThere(base)) {
      return new Outcome.Rejected();
    }
    long version = base == null ? 1 : versionOf(Objects.requireNonNull(base.metadataFile())) + 1;
    // Rivals must contend for one name, so it follows the version that they share.
    boolean gzip = base != null && TableProperties.gzipsMetadata(base.settings());
    String file = file(version, gzip);
    byte[] bytes = MetadataWriter.write(proposal.next(), gzip);
    proposal.awaitFiles().run();
    try {
      if (!storage.publish(file, bytes)) {
        return new Outcome.Rejected();
      }
      if (base != null && mayBePrunedAfter(base) && !isNewest(file)) {
        return new Outcome.Unknown(
            SeracException.conflict("%s may have taken the name of a pruned version", file));
      }
    } catch (RuntimeException | Error e) {
      if (e instanceof SeracException own
          && (own.kind() == SeracException.Kind.UNSUPPORTED
              || own.kind() == SeracException.Kind.UNWRITABLE)) {
        throw own;
      }
      return new Outcome.Unknown(e);
    }
    MetadataFiles.afterCommit(
        "update the version hint",
        proposal,
        () ->
            storage.overwrite(hintFile(), Long.toString(version).getBytes(StandardCharsets.UTF_8)));
    MetadataFiles.prune(proposal);
    Table table = proposal.table();
    return new Outcome.Committed(
        Table.loaded(
            table.catalog(),
            table.name(),
            storage,
            MetadataFiles.remember(file, bytes, proposal.next())));
  }

  /** A later version may have switched pruning on, which then takes the older files first. */
  private boolean mayBePrunedAfter(TableMetadata base) {
    return prunes(base) || !storage.isFile(Objects.requireNonNull(base.metadataFile()));
  }

  /** A free name is not enough: the table may have been dropped, or dropped and made again. */
  private boolean isStillThere(@Nullable TableMetadata base) {
    if (base == null) {
      return versions().isEmpty();
    }
    return read(Objects.requireNonNull(base.metadataFile()))
        .filter(stored -> stored.uuid().equals(base.uuid()))
        .isPresent();
  }

  /** The hint, and the versions through which it leads to the latest. */
  Predicate<String> leadsToLatest() {
    long hinted = hint();
    return path ->
        path.endsWith(HINT)
            || (hinted > 0 && path.contains(".metadata.json") && versionOf(path) >= hinted);
  }

  String hintFile() {
    return location + "/metadata" + HINT;
  }

  private long hint() {
    String text =
        SeracException.unlessMissing(
                () ->
                    new String(
                        storage.readAll(hintFile(), Storage.UNKNOWN_LENGTH),
                        StandardCharsets.UTF_8))
            .orElse("")
            .strip();
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
  }

  private Optional<TableMetadata> read(String file) {
    return SeracException.unlessMissing(() -> MetadataFiles.read(storage, file));
  }

  String file(long version, boolean gzip) {
    return location + "/metadata/v" + version + (gzip ? ".gz" : "") + ".metadata.json";
  }

  /** Zero for any other kind of file. */
  static long versionOf(String path) {
    Matcher name = NUMBERED.matcher(path);
    return name.find() ? Long.parseLong(name.group(1)) : 0;
  }
}

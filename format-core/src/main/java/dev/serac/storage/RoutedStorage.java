package dev.serac.storage;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.aws.S3Storage;
import dev.serac.storage.hadoop.HadoopSettings;
import dev.serac.storage.hadoop.HadoopStorage;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/**
 * The storage of a catalog: sends each path to the local disk, to the AWS SDK or to Hadoop.
 *
 * <p>It travels in every task, so it holds only packed settings. Each JVM unpacks them once.
 */
public final class RoutedStorage implements Storage {
  private static final Storage LOCAL = new LocalStorage();
  private static final Set<String> S3_SCHEMES = Set.of("s3", "s3a", "s3n");

  private static final LoadingCache<Parcel<FileIoSettings>, Storage> S3_STORAGES =
      unpacked(settings -> S3Storage.of(settings));
  private static final LoadingCache<Parcel<HadoopSettings>, HadoopStorage> HADOOP_STORAGES =
      unpacked(HadoopStorage::new);

  private final Parcel<HadoopSettings> hadoopSettings;
  private final String defaultScheme;
  private final @Nullable Parcel<FileIoSettings> s3Settings;
  private final boolean singleWriter;

  private RoutedStorage(
      Parcel<HadoopSettings> hadoopSettings,
      String defaultScheme,
      Optional<FileIoSettings> s3Settings,
      boolean singleWriter) {
    this.hadoopSettings = hadoopSettings;
    this.defaultScheme = defaultScheme;
    this.s3Settings = s3Settings.map(Parcel::new).orElse(null);
    this.singleWriter = singleWriter;
  }

  private static <T extends Serializable, S> LoadingCache<Parcel<T>, S> unpacked(
      Function<T, S> open) {
    return Caffeine.newBuilder()
        .expireAfterAccess(Duration.ofHours(1))
        .maximumSize(1024)
        .build(settings -> open.apply(settings.open()));
  }

  /** The storage for a catalog's settings, whose {@code hadoop.*} keys override {@code hadoop}. */
  public static RoutedStorage of(Settings catalog, Configuration hadoop) {
    HadoopSettings settings = HadoopSettings.of(hadoop, catalog.under("hadoop."));
    Configuration merged = new Configuration(hadoop);
    settings.overrides().forEach(merged::set);
    return new RoutedStorage(
        new Parcel<>(settings),
        FileSystem.getDefaultUri(merged).getScheme(),
        FileIoSettings.choose(catalog, List.of(), null),
        catalog.flag("single-writer", false));
  }

  /** This storage with the settings and credentials that a catalog gives for one table. */
  public RoutedStorage forTable(
      Settings table, List<Grant> grants, Grant.@Nullable Renewal renewal) {
    return new RoutedStorage(
        hadoopSettings, defaultScheme, FileIoSettings.choose(table, grants, renewal), singleWriter);
  }

  /** A copy of the Hadoop configuration, with the catalog's overrides. */
  public Configuration hadoopConfiguration() {
    return new Configuration(HADOOP_STORAGES.get(hadoopSettings).configuration());
  }

  private Storage route(String path) {
    String scheme = Locations.scheme(path);
    if (s3Settings != null && S3_SCHEMES.contains(scheme)) {
      FileIoSettings.requireSdk(path);
      return S3_STORAGES.get(s3Settings);
    }
    boolean local = (scheme.isEmpty() ? defaultScheme : scheme).equals("file");
    return local ? LOCAL : HADOOP_STORAGES.get(hadoopSettings);
  }

  @Override
  public InputFile open(String path, long length) {
    return route(path).open(path, length);
  }

  @Override
  public String resolve(String path) {
    return Locations.isRelative(path) ? route(path).resolve(path) : path;
  }

  @Override
  public OutputFile create(String path) {
    return route(path).create(path);
  }

  @Override
  public boolean publish(String path, byte[] content) {
    Storage storage = route(path);
    try {
      return storage.publish(path, content);
    } catch (SeracException e) {
      if (!singleWriter || e.kind() != SeracException.Kind.UNSUPPORTED) {
        throw e;
      }
    }
    if (storage.isFile(path)) {
      return false;
    }
    storage.overwrite(path, content);
    return true;
  }

  @Override
  public byte[] readAll(String path, long length) {
    return route(path).readAll(path, length);
  }

  @Override
  public void write(String path, byte[] content) {
    route(path).write(path, content);
  }

  @Override
  public boolean isFile(String path) {
    return route(path).isFile(path);
  }

  @Override
  public void overwrite(String path, byte[] content) {
    route(path).overwrite(path, content);
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return route(path).stat(path);
  }

  @Override
  public List<FileInfo> list(String folder) {
    return route(folder).list(folder);
  }

  @Override
  public void walk(String folder, Consumer<FileInfo> visitor) {
    route(folder).walk(folder, visitor);
  }

  @Override
  public void delete(Collection<String> paths) {
    paths.stream().collect(Collectors.groupingBy(this::route)).forEach(Storage::delete);
  }

  @Override
  public void createFolder(String folder) {
    route(folder).createFolder(folder);
  }
}

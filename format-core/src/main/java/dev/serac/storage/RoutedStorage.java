package dev.serac.storage;

import dev.serac.settings.Settings;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/**
 * The storage of a catalog: sends each path to the local disk or to Hadoop.
 *
 * <p>It travels in every task, so it holds only packed settings. Each JVM unpacks them once.
 */
public final class RoutedStorage implements Storage {
  private static final Storage LOCAL = new LocalStorage();

  private final Parcel<HadoopSettings> hadoopSettings;
  private final String defaultScheme;
  private transient volatile @Nullable HadoopStorage hadoop;

  private RoutedStorage(Parcel<HadoopSettings> hadoopSettings, String defaultScheme) {
    this.hadoopSettings = hadoopSettings;
    this.defaultScheme = defaultScheme;
  }

  /** The storage for a catalog's settings, whose {@code hadoop.*} keys override {@code hadoop}. */
  public static RoutedStorage of(Settings catalog, Configuration hadoop) {
    HadoopSettings settings = HadoopSettings.of(hadoop, catalog.under("hadoop."));
    Configuration merged = new Configuration(hadoop);
    settings.overrides().forEach(merged::set);
    return new RoutedStorage(new Parcel<>(settings), FileSystem.getDefaultUri(merged).getScheme());
  }

  private Storage route(String path) {
    String scheme = Locations.scheme(path);
    return (scheme.isEmpty() ? defaultScheme : scheme).equals("file") ? LOCAL : hadoop();
  }

  private HadoopStorage hadoop() {
    HadoopStorage found = hadoop;
    if (found == null) {
      found = HadoopStorage.of(hadoopSettings);
      hadoop = found;
    }
    return found;
  }

  @Override
  public InputFile open(String path, long length) {
    return route(path).open(path, length);
  }

  @Override
  public OutputFile create(String path) {
    return route(path).create(path);
  }

  @Override
  public boolean publish(String path, byte[] content) {
    return route(path).publish(path, content);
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

package dev.serac.storage.hadoop;

import dev.serac.error.SeracException;
import dev.serac.storage.FileInfo;
import dev.serac.storage.InputFile;
import dev.serac.storage.Locations;
import dev.serac.storage.OutputFile;
import dev.serac.storage.Publishing;
import dev.serac.storage.Storage;
import dev.serac.storage.Transfers;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Any Hadoop file system: HDFS, S3A, GCS, ADLS. */
public final class HadoopStorage implements Storage {
  /** File systems whose rename is atomic and fails if the target exists. */
  private static final Set<String> ATOMIC_RENAME =
      Set.of("hdfs", "webhdfs", "swebhdfs", "abfs", "abfss", "adl", "maprfs");

  private record Mount(
      Map<String, String> overrides,
      UserGroupInformation user,
      @Nullable String scheme,
      @Nullable String authority) {}

  /** Hadoop's own cache ignores settings, so it would hand one catalog's keys to another. */
  private static final Map<Mount, FileSystem> PRIVATE_FILE_SYSTEMS = new ConcurrentHashMap<>();

  private final Configuration configuration;
  private final Map<String, String> overrides;

  public HadoopStorage(HadoopSettings settings) {
    this.configuration = settings.toConfiguration();
    this.overrides = settings.overrides();
  }

  public Configuration configuration() {
    return configuration;
  }

  @Override
  public InputFile open(String path, long length) {
    return call("read", path, (fs, file) -> HadoopSource.open(path, fs, file, length));
  }

  @Override
  public OutputFile create(String path) {
    // The name is unique, and allowing an overwrite spares object stores a check.
    return call(
        "create", path, (fs, file) -> new HadoopOutput(path, fs, file, fs.create(file, true)));
  }

  @Override
  public boolean publish(String path, byte[] content) {
    return call(
        "publish",
        path,
        (fs, file) -> {
          if (fs.getClass().getName().equals("org.apache.hadoop.fs.s3a.S3AFileSystem")) {
            return publishOnS3a(path, fs, content);
          }
          String scheme = fs.getUri().getScheme();
          if (scheme.equals("viewfs")) {
            fs.mkdirs(file.getParent());
            scheme = fs.resolvePath(file.getParent()).toUri().getScheme();
          }
          if (!ATOMIC_RENAME.contains(scheme)) {
            throw Publishing.refusal(
                path, "the " + scheme + " file system cannot create a file only if it is absent");
          }
          return publishByRename(path, fs, file, content);
        });
  }

  private boolean publishOnS3a(String path, FileSystem fs, byte[] content) {
    try {
      return S3aPublisher.publish(this, fs, path, content);
    } catch (NoClassDefFoundError | NoSuchMethodError otherVersion) {
      throw Publishing.refusal(
              path, "conditional writes need hadoop-aws 3.3.4, or io-impl set to S3FileIO")
          .causedBy(otherVersion);
    }
  }

  private boolean publishByRename(String path, FileSystem fs, Path file, byte[] content)
      throws IOException {
    Path staged = staged(file);
    try {
      write(staged.toString(), content);
    } catch (SeracException e) {
      throw SeracException.unwritable(path, e);
    }
    if (fs.rename(staged, file)) {
      return true;
    }
    // Hadoop gives no reason for a refusal. A rename that was resent also refuses, but has landed.
    if (fs.delete(staged, false) && fs.exists(file)) {
      return false;
    }
    throw new IOException("the rename to " + path + " was refused");
  }

  @Override
  public void overwrite(String path, byte[] content) {
    call(
        "write",
        path,
        (fs, file) -> {
          boolean renames = ATOMIC_RENAME.contains(fs.getUri().getScheme());
          // An object store replaces a file when its upload ends, and a file system when it begins.
          Path target = renames ? staged(file) : file;
          try (OutputStream output = fs.create(target, true)) {
            output.write(content);
          }
          if (renames) {
            FileContext.getFileContext(fs.getUri(), configuration)
                .rename(target, file, Options.Rename.OVERWRITE);
          }
          return true;
        });
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return callOr(
        Optional.empty(),
        "inspect",
        path,
        (fs, file) -> Optional.of(info(path, fs.getFileStatus(file))));
  }

  @Override
  public List<FileInfo> list(String folder) {
    return callOr(
        List.of(),
        "list",
        folder,
        (fs, directory) -> {
          List<FileInfo> entries = new ArrayList<>();
          for (FileStatus child : fs.listStatus(directory)) {
            entries.add(info(Locations.asFolder(folder) + child.getPath().getName(), child));
          }
          return entries;
        });
  }

  /** Object stores answer this with one flat listing, however deep the folders are. */
  @Override
  public void walk(String folder, Consumer<FileInfo> visitor) {
    if (stat(folder).filter(FileInfo::folder).isEmpty()) {
      return;
    }
    call(
        "list",
        folder,
        (fs, directory) -> {
          int root = Locations.asFolder(fs.makeQualified(directory).toUri().getPath()).length();
          RemoteIterator<LocatedFileStatus> files = fs.listFiles(directory, true);
          while (files.hasNext()) {
            FileStatus file = files.next();
            String relative = file.getPath().toUri().getPath().substring(root);
            visitor.accept(info(Locations.asFolder(folder) + relative, file));
          }
          return true;
        });
  }

  @Override
  public void delete(Collection<String> paths) {
    Transfers.forEach("the files to delete", List.copyOf(paths), this::delete);
  }

  private void delete(String path) {
    call(
        "delete",
        path,
        (fs, file) -> {
          if (!fs.delete(file, false) && fs.exists(file)) {
            throw new IOException("the file system refused");
          }
          return true;
        });
  }

  @Override
  public void createFolder(String folder) {
    call("create", folder, FileSystem::mkdirs);
  }

  private static Path staged(Path file) {
    return new Path(file.getParent(), UUID.randomUUID() + ".tmp");
  }

  private static FileInfo info(String path, FileStatus status) {
    return new FileInfo(path, status.getLen(), status.getModificationTime(), status.isDirectory());
  }

  private FileSystem fileSystem(Path path) throws IOException {
    if (overrides.isEmpty()) {
      return path.getFileSystem(configuration);
    }
    URI uri =
        path.toUri().getScheme() == null ? FileSystem.getDefaultUri(configuration) : path.toUri();
    Mount mount =
        new Mount(
            overrides, UserGroupInformation.getCurrentUser(), uri.getScheme(), uri.getAuthority());
    FileSystem known = PRIVATE_FILE_SYSTEMS.get(mount);
    if (known != null) {
      return known;
    }
    FileSystem created = FileSystem.newInstance(uri, configuration);
    FileSystem earlier = PRIVATE_FILE_SYSTEMS.putIfAbsent(mount, created);
    if (earlier == null) {
      return created;
    }
    created.close();
    return earlier;
  }

  private interface Call<T> {
    T on(FileSystem fs, Path file) throws IOException;
  }

  private <T> T callOr(T ifAbsent, String action, String path, Call<T> call) {
    return call(
        action,
        path,
        (fs, file) -> {
          try {
            return call.on(fs, file);
          } catch (FileNotFoundException absent) {
            return ifAbsent;
          }
        });
  }

  private <T> T call(String action, String path, Call<T> call) {
    try {
      Path file = new Path(path);
      return call.on(fileSystem(file), file);
    } catch (UnsupportedFileSystemException e) {
      throw noConnector(action, path, e);
    } catch (IOException e) {
      throw Locations.failure(action, path, e);
    } catch (RuntimeException e) {
      // Hadoop knows the classes of some connectors that it does not ship.
      throw e.getCause() instanceof ClassNotFoundException ? noConnector(action, path, e) : e;
    }
  }

  private static SeracException noConnector(String action, String path, Exception cause) {
    return SeracException.unsupported(
            "Cannot %s %s: Hadoop has no file system for that scheme. Add its connector to the class path. For S3, add org.apache.hadoop:hadoop-aws and use s3a://, or add the AWS SDK v2 and set io-impl to org.apache.iceberg.aws.s3.S3FileIO.",
            action, path)
        .causedBy(cause);
  }
}

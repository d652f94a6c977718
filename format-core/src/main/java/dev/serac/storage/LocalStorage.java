package dev.serac.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.serac.error.SeracException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** The local disk, for plain paths and {@code file:} URIs. Finished files survive a power cut. */
public record LocalStorage() implements Storage {
  private static final String SCHEME = "file:";
  private static final String LOCAL_HOST = "//localhost";

  /** Channels copy heap bytes through a per-thread native buffer as large as the largest call. */
  private static final int MAX_TRANSFER = 1 << 20;

  @Override
  public InputFile open(String path, long length) {
    return call(
        "read",
        path,
        file -> {
          FileChannel channel = FileChannel.open(file, READ);
          return new Input(path, channel, channel.size());
        });
  }

  @Override
  public String resolve(String path) {
    return Locations.isRelative(path)
        ? Path.of(path).toAbsolutePath().normalize().toString()
        : path;
  }

  @Override
  public OutputFile create(String path) {
    return call("create", path, file -> new Output(path, file));
  }

  @Override
  public boolean publish(String path, byte[] content) {
    return call(
        "publish",
        path,
        file -> {
          Path staged = stage(path, file, content);
          try {
            // Unlike a rename, a hard link fails if the name is taken.
            Files.createLink(file, staged);
          } catch (FileAlreadyExistsException taken) {
            return false;
          } catch (IOException e) {
            // A network file system can fail after it has made the link.
            if (Files.notExists(file)) {
              throw SeracException.unwritable(path, e);
            }
            throw e;
          } finally {
            Files.deleteIfExists(staged);
          }
          sync(parent(file));
          return true;
        });
  }

  @Override
  public void overwrite(String path, byte[] content) {
    call(
        "write",
        path,
        file -> {
          Path staged = stage(path, file, content);
          Files.deleteIfExists(hadoopChecksum(file));
          return Files.move(staged, file, StandardCopyOption.ATOMIC_MOVE);
        });
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return call(
        "inspect",
        path,
        file -> {
          try {
            BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
            return Optional.of(
                new FileInfo(
                    path, found.size(), found.lastModifiedTime().toMillis(), found.isDirectory()));
          } catch (NoSuchFileException absent) {
            return Optional.empty();
          }
        });
  }

  @Override
  public List<FileInfo> list(String folder) {
    String prefix = Locations.asFolder(folder);
    return call(
        "list",
        folder,
        directory -> {
          List<FileInfo> entries = new ArrayList<>();
          try (DirectoryStream<Path> children = Files.newDirectoryStream(directory)) {
            children.forEach(child -> stat(prefix + child.getFileName()).ifPresent(entries::add));
          } catch (NoSuchFileException absent) {
            return List.of();
          }
          return entries;
        });
  }

  @Override
  public void delete(Collection<String> paths) {
    for (String path : paths) {
      call(
          "delete",
          path,
          file -> {
            Files.deleteIfExists(hadoopChecksum(file));
            return Files.deleteIfExists(file);
          });
    }
  }

  @Override
  public void createFolder(String folder) {
    call("create", folder, LocalStorage::createDurably);
  }

  /** Appends bytes to a local file. */
  public static void writeFully(FileChannel channel, byte[] bytes, int offset, int length)
      throws IOException {
    for (int done = 0; done < length; ) {
      done +=
          channel.write(
              ByteBuffer.wrap(bytes, offset + done, Math.min(MAX_TRANSFER, length - done)));
    }
  }

  private static Path createDurably(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Path parent = createDurably(parent(folder));
      Files.createDirectories(folder);
      sync(parent);
    }
    return folder;
  }

  private static Path stage(String path, Path file, byte[] content) {
    Path staged = file.resolveSibling(UUID.randomUUID() + ".tmp");
    try (Output output = new Output(path, staged)) {
      output.write(content);
      output.complete();
    } catch (IOException e) {
      throw SeracException.unwritable(path, e);
    }
    return staged;
  }

  /** Hadoop's local file system rejects a file that differs from this side file. */
  private static Path hadoopChecksum(Path file) {
    return file.resolveSibling("." + file.getFileName() + ".crc");
  }

  private static Path parent(Path file) {
    return Objects.requireNonNull(file.getParent());
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder, READ)) {
      channel.force(true);
    }
  }

  private static String withoutHost(String path) {
    if (path.startsWith(LOCAL_HOST + "/")) {
      return path.substring(LOCAL_HOST.length());
    }
    if (path.startsWith("//") && !path.startsWith("///")) {
      throw SeracException.invalid(
          "%s%s names another host. For a local path, write three slashes: %1$s/%2$s.",
          SCHEME, path);
    }
    return path;
  }

  private interface Call<T> {
    T on(Path file) throws IOException;
  }

  private static <T> T call(String action, String path, Call<T> call) {
    // As in Hadoop, what follows the scheme is a plain path: "%20" is three characters of a name.
    boolean uri = path.regionMatches(true, 0, SCHEME, 0, SCHEME.length());
    try {
      return call.on(
          Path.of(uri ? withoutHost(path.substring(SCHEME.length())) : path).toAbsolutePath());
    } catch (IOException | InvalidPathException e) {
      throw Locations.failure(action, path, e);
    }
  }

  private record Input(String path, FileChannel channel, long length) implements InputFile {
    @Override
    public void read(long position, byte[] target, int offset, int length) {
      try {
        for (int done = 0; done < length; ) {
          ByteBuffer piece =
              ByteBuffer.wrap(target, offset + done, Math.min(MAX_TRANSFER, length - done));
          int count = channel.read(piece, position + done);
          if (count < 0) {
            throw Locations.truncated(path, position + length);
          }
          done += count;
        }
      } catch (IOException e) {
        throw SeracException.io("read", path, e);
      }
    }

    @Override
    public void close() {
      try {
        channel.close();
      } catch (IOException e) {
        throw SeracException.io("close", path, e);
      }
    }
  }

  private static final class Output extends OutputFile {
    private final String path;
    private final Path file;
    private final FileChannel channel;
    private long position;
    private boolean complete;

    Output(String path, Path file) {
      this.path = path;
      this.file = file;
      try {
        createDurably(parent(file));
        this.channel = FileChannel.open(file, CREATE_NEW, WRITE);
      } catch (IOException e) {
        throw SeracException.unwritable(path, e);
      }
    }

    @Override
    public String path() {
      return path;
    }

    @Override
    public long position() {
      return position;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      try {
        writeFully(channel, bytes, offset, length);
        position += length;
      } catch (IOException e) {
        throw SeracException.unwritable(path, e);
      }
    }

    void complete() throws IOException {
      channel.force(false);
      channel.close();
      complete = true;
    }

    @Override
    public long finish() {
      try {
        // Until it is complete, closing removes the file.
        sync(parent(file));
        complete();
        return position;
      } catch (IOException e) {
        throw SeracException.unwritable(path, e);
      }
    }

    @Override
    public void close() {
      try {
        channel.close();
        if (!complete) {
          Files.deleteIfExists(file);
        }
      } catch (IOException e) {
        throw SeracException.io("discard", path, e);
      }
    }
  }
}

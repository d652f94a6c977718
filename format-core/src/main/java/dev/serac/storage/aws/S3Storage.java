package dev.serac.storage.aws;

import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.FileInfo;
import dev.serac.storage.FileIoSettings;
import dev.serac.storage.Grant;
import dev.serac.storage.InputFile;
import dev.serac.storage.Locations;
import dev.serac.storage.OutputFile;
import dev.serac.storage.Publishing;
import dev.serac.storage.RemoteInput;
import dev.serac.storage.Storage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** S3 with the fewest requests: it never renames, and never asks for what the caller knows. */
public final class S3Storage implements Storage {
  private static final Grant NO_GRANT = new Grant("", Settings.EMPTY);

  private final FileIoSettings io;
  private final Map<Grant, S3Connection> connections = new ConcurrentHashMap<>();

  private S3Storage(FileIoSettings io) {
    this.io = io;
  }

  public static Storage of(FileIoSettings io) {
    return new S3Storage(io);
  }

  private S3Key object(String path) {
    Grant grant = Grant.covering(path, io.grants()).orElse(NO_GRANT);
    try {
      return S3Key.of(connections.computeIfAbsent(grant, this::connect), path);
    } catch (SdkException e) {
      throw SeracException.invalid(
              "Cannot set up an S3 client for %s. Check client.region and the s3.* settings. %s",
              path, e.getMessage())
          .causedBy(e);
    }
  }

  private S3Connection connect(Grant grant) {
    Settings settings = io.settings().with(grant.settings().values());
    boolean vended = new AwsAccess(grant.settings(), "s3").keys().isPresent();
    return new S3Connection(
        settings,
        vended
            ? new VendedCredentials(grant, io.renewal())
            : new AwsAccess(settings, "s3").credentials());
  }

  @Override
  public InputFile open(String path, long length) {
    S3Key object = object(path);
    return length == UNKNOWN_LENGTH
        ? object.openByTail()
        : new RemoteInput(path, length, object::read);
  }

  @Override
  public byte[] readAll(String path, long length) {
    return length == UNKNOWN_LENGTH ? object(path).readAll() : Storage.super.readAll(path, length);
  }

  @Override
  public OutputFile create(String path) {
    return new S3Output(object(path));
  }

  @Override
  public void write(String path, byte[] content) {
    object(path).put(RequestBody.fromBytes(content));
  }

  @Override
  public void overwrite(String path, byte[] content) {
    write(path, content);
  }

  @Override
  public boolean publish(String path, byte[] content) {
    return Publishing.publish(
        this,
        object(path).connection().settings.findText("s3.endpoint").orElse(""),
        (target, bytes) -> object(target).putIfAbsent(RequestBody.fromBytes(bytes)),
        path,
        content);
  }

  @Override
  public boolean isFile(String path) {
    return object(path).head().isPresent();
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    S3Key object = object(path);
    Optional<FileInfo> file =
        object.key().isEmpty() || path.endsWith("/") ? Optional.empty() : object.head();
    if (file.isPresent()) {
      return file;
    }
    S3Key folder = object(Locations.asFolder(path));
    ListObjectsV2Request first = listing(folder).maxKeys(1).build();
    boolean exists =
        !folder.call("list", client -> client.listObjectsV2(first)).contents().isEmpty()
            || folder.key().isEmpty();
    return exists ? Optional.of(new FileInfo(path, 0, 0, true)) : Optional.empty();
  }

  @Override
  public List<FileInfo> list(String folder) {
    List<FileInfo> entries = new ArrayList<>();
    list(folder, "/", entries::add);
    return entries;
  }

  @Override
  public void walk(String folder, Consumer<FileInfo> visitor) {
    list(folder, null, visitor);
  }

  private void list(String path, @Nullable String delimiter, Consumer<FileInfo> visitor) {
    S3Key folder = object(Locations.asFolder(path));
    int root = folder.key().length();
    String token = null;
    do {
      ListObjectsV2Request request =
          listing(folder).delimiter(delimiter).continuationToken(token).build();
      ListObjectsV2Response page = folder.call("list", client -> client.listObjectsV2(request));
      for (CommonPrefix child : page.commonPrefixes()) {
        String name = child.prefix().substring(root, child.prefix().length() - 1);
        // A doubled slash makes a folder with no name, which would be taken for its parent.
        if (!name.isEmpty()) {
          visitor.accept(new FileInfo(folder.path() + name, 0, 0, true));
        }
      }
      for (S3Object file : page.contents()) {
        if (!file.key().endsWith("/")) {
          String child = folder.path() + file.key().substring(root);
          visitor.accept(
              new FileInfo(child, file.size(), file.lastModified().toEpochMilli(), false));
        }
      }
      token = page.nextContinuationToken();
    } while (token != null && !token.isEmpty());
  }

  private static ListObjectsV2Request.Builder listing(S3Key folder) {
    return ListObjectsV2Request.builder()
        .bucket(folder.bucket())
        .prefix(folder.key())
        .overrideConfiguration(folder.connection().plain);
  }

  @Override
  public void delete(Collection<String> paths) {
    S3Deletes.delete(paths.stream().map(this::object).toList());
  }

  /** Writes the empty marker that Hadoop and the S3 console take for a folder. */
  @Override
  public void createFolder(String folder) {
    write(Locations.asFolder(folder), new byte[0]);
  }
}

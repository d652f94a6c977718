package dev.serac.storage.aws;

import dev.serac.error.SeracException;
import dev.serac.storage.FileInfo;
import dev.serac.storage.InputFile;
import dev.serac.storage.Locations;
import dev.serac.storage.Publishing;
import dev.serac.storage.RemoteInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.ResponseBytes;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** One object, and the single requests that act on it. */
record S3Key(S3Connection connection, String path, String bucket, String key) {
  private static final int RANGE_NOT_SATISFIABLE = 416;

  /** Everything after the bucket is the key, as it stands: "%20", "?" and "#" are plain text. */
  static S3Key of(S3Connection connection, String path) {
    int start = path.indexOf("://") + 3;
    int slash = path.indexOf('/', start);
    String bucket = path.substring(start, slash < 0 ? path.length() : slash);
    if (start < 3 || bucket.isEmpty()) {
      throw SeracException.invalid("%s names no bucket. Write it as s3://bucket/key.", path);
    }
    return new S3Key(
        connection,
        path,
        connection.settings.text("s3.access-points." + bucket, bucket),
        slash < 0 ? "" : path.substring(slash + 1));
  }

  <T> T call(String action, Function<S3Client, T> request) {
    return connection.call(action, path, request);
  }

  Optional<FileInfo> head() {
    return call(
        "inspect",
        client -> {
          try {
            HeadObjectResponse found =
                client.headObject(
                    request ->
                        request.bucket(bucket).key(key).overrideConfiguration(connection.access));
            return Optional.of(
                new FileInfo(
                    path, found.contentLength(), found.lastModified().toEpochMilli(), false));
          } catch (NoSuchKeyException absent) {
            return Optional.empty();
          }
        });
  }

  byte[] readAll() {
    return call("read", client -> client.getObjectAsBytes(get().build()).asByteArrayUnsafe());
  }

  /** Opens an object of unknown length: the reply with its last bytes also gives that. */
  InputFile openByTail() {
    GetObjectRequest request = get().range("bytes=-" + RemoteInput.WHOLE_FILE).build();
    Optional<ResponseBytes<GetObjectResponse>> reply =
        fetch(request, ResponseTransformer.toBytes());
    byte[] tail = reply.map(ResponseBytes::asByteArrayUnsafe).orElse(new byte[0]);
    long length =
        reply
            .map(bytes -> bytes.response().contentRange())
            .map(range -> Long.parseLong(range.substring(range.indexOf('/') + 1)))
            .orElse((long) tail.length);
    long tailStart = length - tail.length;
    return new RemoteInput(
        path,
        length,
        (position, target, offset, count) -> {
          if (position >= tailStart) {
            System.arraycopy(tail, (int) (position - tailStart), target, offset, count);
          } else {
            read(position, target, offset, count);
          }
        });
  }

  void read(long position, byte[] target, int offset, int length) {
    GetObjectRequest request =
        get().range("bytes=" + position + "-" + (position + length - 1)).build();
    ResponseTransformer<GetObjectResponse, Boolean> fill =
        (response, body) -> {
          if (response.contentLength() != length) {
            body.abort();
            return false;
          }
          try {
            if (body.readNBytes(target, offset, length) < length || body.read() >= 0) {
              throw new IOException("the reply has the wrong length");
            }
            return true;
          } catch (IOException e) {
            throw RetryableException.create("The connection broke during a read", e);
          }
        };
    if (!fetch(request, fill).orElse(false)) {
      throw Locations.truncated(path, position + length);
    }
  }

  /** Gives nothing if the object ends before the range. */
  private <T> Optional<T> fetch(
      GetObjectRequest range, ResponseTransformer<GetObjectResponse, T> reader) {
    return call(
        "read",
        client -> {
          try {
            return Optional.of(client.getObject(range, reader));
          } catch (S3Exception e) {
            if (e.statusCode() == RANGE_NOT_SATISFIABLE) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  private GetObjectRequest.Builder get() {
    return GetObjectRequest.builder()
        .bucket(bucket)
        .key(key)
        .overrideConfiguration(connection.access);
  }

  void put(RequestBody body) {
    call("write", client -> client.putObject(put(body, connection.creation).build(), body));
  }

  /** Returns false if the store refused because the key is taken. */
  boolean putIfAbsent(RequestBody body) {
    AwsRequestOverrideConfiguration once =
        connection.creation.toBuilder().addPlugin(AwsAccess.SEND_ONCE).build();
    return call(
        "publish",
        client -> {
          try {
            client.putObject(put(body, once).ifNoneMatch("*").build(), body);
            return true;
          } catch (S3Exception e) {
            if (Publishing.refuses(e.statusCode())) {
              return false;
            }
            throw e;
          }
        });
  }

  private PutObjectRequest.Builder put(
      RequestBody body, AwsRequestOverrideConfiguration overrides) {
    return PutObjectRequest.builder()
        .bucket(bucket)
        .key(key)
        .contentMD5(md5(body))
        .overrideConfiguration(overrides);
  }

  /** The digest for S3 to check an upload against, if the settings ask for one. */
  @Nullable String md5(RequestBody body) {
    if (!connection.settings.flag("s3.checksum-enabled", false)) {
      return null;
    }
    try (InputStream bytes = body.contentStreamProvider().newStream()) {
      return Base64.getEncoder().encodeToString(DigestUtils.md5(bytes));
    } catch (IOException e) {
      throw SeracException.io("write", path, e);
    }
  }
}

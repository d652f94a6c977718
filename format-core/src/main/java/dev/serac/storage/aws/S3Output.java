package dev.serac.storage.aws;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.OutputFile;
import dev.serac.storage.Transfers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/**
 * An upload. Bytes wait in a local file, so that thousands of open files cost no memory. A small
 * file goes up in one request, and a large one in parts while it is still being written.
 */
final class S3Output extends OutputFile {
  private static final int MIN_PART_SIZE = 5 << 20;

  private final S3Key object;
  private final long partSize;
  private final long multipartThreshold;
  private final int partsInFlight;
  private final FileChannel staged;
  private final List<Future<CompletedPart>> parts = new ArrayList<>();
  private @Nullable String uploadId;
  private long position;
  private boolean complete;

  S3Output(S3Key object) {
    Settings settings = object.connection().settings;
    this.object = object;
    this.partSize = settings.longAtLeast(MIN_PART_SIZE, "s3.multipart.part-size-bytes", 32 << 20);
    double factor =
        settings.parse("s3.multipart.threshold", "a number", Double::valueOf).orElse(1.5);
    this.multipartThreshold = (long) (partSize * Math.max(1, factor));
    this.partsInFlight = settings.intAtLeast(1, "s3.multipart.num-threads", 4);
    Path folder = Path.of(settings.text("s3.staging-dir", System.getProperty("java.io.tmpdir")));
    try {
      Path file = Files.createTempFile(Files.createDirectories(folder), "serac-", ".upload");
      this.staged = FileChannel.open(file, READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw SeracException.io("stage", path() + " in the s3.staging-dir " + folder, e);
    }
  }

  @Override
  public String path() {
    return object.path();
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      LocalStorage.writeFully(staged, bytes, offset, length);
    } catch (IOException e) {
      throw SeracException.io("stage", path(), e);
    }
    position += length;
    while (position >= multipartThreshold && position - sent() >= partSize) {
      sendPart(partSize);
    }
  }

  private long sent() {
    return parts.size() * partSize;
  }

  private void sendPart(long length) {
    if (uploadId == null) {
      uploadId =
          object
              .call(
                  "write",
                  client ->
                      client.createMultipartUpload(
                          request ->
                              request
                                  .bucket(object.bucket())
                                  .key(object.key())
                                  .overrideConfiguration(object.connection().creation)))
              .uploadId();
    }
    if (parts.size() >= partsInFlight) {
      Transfers.await(path(), parts.get(parts.size() - partsInFlight));
    }
    RequestBody body = stagedBytes(sent(), length);
    UploadPartRequest.Builder part =
        UploadPartRequest.builder()
            .bucket(object.bucket())
            .key(object.key())
            .uploadId(uploadId)
            .partNumber(parts.size() + 1)
            .overrideConfiguration(object.connection().access);
    parts.add(Transfers.start(() -> upload(part.contentMD5(object.md5(body)).build(), body)));
  }

  private CompletedPart upload(UploadPartRequest part, RequestBody body) {
    String tag = object.call("write", client -> client.uploadPart(part, body)).eTag();
    return CompletedPart.builder().partNumber(part.partNumber()).eTag(tag).build();
  }

  @Override
  public long finish() {
    if (uploadId == null) {
      object.put(stagedBytes(0, position));
    } else {
      if (position > sent()) {
        sendPart(position - sent());
      }
      List<CompletedPart> uploaded =
          parts.stream().map(part -> Transfers.await(path(), part)).toList();
      object.call(
          "write",
          client ->
              client.completeMultipartUpload(
                  request ->
                      request
                          .bucket(object.bucket())
                          .key(object.key())
                          .uploadId(uploadId)
                          .multipartUpload(upload -> upload.parts(uploaded))
                          .overrideConfiguration(object.connection().access)));
    }
    complete = true;
    close();
    return position;
  }

  @Override
  public void close() {
    parts.forEach(part -> part.cancel(false));
    String unfinished = complete ? null : uploadId;
    uploadId = null;
    try {
      staged.close();
    } catch (IOException e) {
      throw SeracException.io("discard", path(), e);
    }
    if (unfinished != null) {
      object.call(
          "discard",
          client ->
              client.abortMultipartUpload(
                  request ->
                      request
                          .bucket(object.bucket())
                          .key(object.key())
                          .uploadId(unfinished)
                          .overrideConfiguration(object.connection().plain)));
    }
  }

  /** A part of the staged file, which the SDK may read again for a retry. */
  private RequestBody stagedBytes(long start, long length) {
    return RequestBody.fromContentProvider(
        () -> new StagedRange(start, start + length), length, "application/octet-stream");
  }

  private final class StagedRange extends InputStream {
    private final long end;
    private long next;

    StagedRange(long start, long end) {
      this.next = start;
      this.end = end;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      if (next == end) {
        return -1;
      }
      int count =
          staged.read(ByteBuffer.wrap(target, offset, (int) Math.min(length, end - next)), next);
      next += count;
      return count;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }
  }
}

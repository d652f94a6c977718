package dev.serac.storage.hadoop;

import com.amazonaws.AmazonServiceException;
import com.amazonaws.event.ProgressEvent;
import com.amazonaws.event.ProgressEventType;
import com.amazonaws.event.ProgressListener;
import com.amazonaws.event.SyncProgressListener;
import com.amazonaws.services.s3.model.PutObjectRequest;
import dev.serac.error.SeracException;
import dev.serac.storage.Publishing;
import dev.serac.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.api.RequestFactory;

/**
 * The conditional PUT that hadoop-aws 3.3.4 lacks. It goes through the file system's own client and
 * request factory, so the user's credentials, encryption and ACL settings all apply.
 */
final class S3aPublisher implements Publishing.ConditionalPut {
  private final S3AFileSystem fs;

  private S3aPublisher(S3AFileSystem fs) {
    this.fs = fs;
  }

  static boolean publish(Storage storage, FileSystem fs, String path, byte[] content) {
    String endpoint = fs.getConf().getTrimmed("fs.s3a.endpoint", "");
    return Publishing.publish(
        storage, endpoint, new S3aPublisher((S3AFileSystem) fs), path, content);
  }

  @Override
  public boolean send(String path, byte[] content) {
    RequestFactory requests = fs.getRequestFactory();
    SentOnce body = new SentOnce(content);
    PutObjectRequest request =
        requests.newPutObjectRequest(
            fs.pathToKey(new Path(path)), requests.newObjectMetadata(content.length), body);
    request.putCustomRequestHeader("If-None-Match", "*");
    request.setGeneralProgressListener(body.listener);
    try {
      fs.getAmazonS3ClientForTesting("conditional PUT").putObject(request);
      return true;
    } catch (RuntimeException e) {
      if (e instanceof AmazonServiceException reply && Publishing.refuses(reply.getStatusCode())) {
        return false;
      }
      throw SeracException.io("publish", path, e);
    }
  }

  /**
   * A body that cannot be rewound once it has been sent, which stops the SDK's retries. A resent
   * PUT would be refused because of its own first try, and look like a lost race.
   */
  private static final class SentOnce extends FilterInputStream {
    private boolean sent;

    final ProgressListener listener =
        new SyncProgressListener() {
          @Override
          public void progressChanged(ProgressEvent event) {
            sent |= event.getEventType() == ProgressEventType.HTTP_REQUEST_STARTED_EVENT;
          }
        };

    SentOnce(byte[] content) {
      super(new ByteArrayInputStream(content));
    }

    @Override
    public synchronized void reset() throws IOException {
      if (sent) {
        throw new IOException("the store gave no clear answer");
      }
      super.reset();
    }
  }
}

package dev.serac.storage.hadoop;

import dev.serac.error.SeracException;
import dev.serac.storage.InputFile;
import dev.serac.storage.Locations;
import dev.serac.storage.RemoteInput;
import dev.serac.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FutureDataInputStreamBuilder;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.FutureIO;

/** Positioned reads of a Hadoop stream. */
record HadoopSource(String path, FSDataInputStream stream) implements RemoteInput.Source {
  static InputFile open(String path, FileSystem fs, Path file, long knownLength)
      throws IOException {
    // Object stores read these options, where their version has them, to skip a HEAD request and
    // to ask for exact ranges. The others ignore them.
    FutureDataInputStreamBuilder request =
        fs.openFile(file)
            .opt("fs.option.openfile.read.policy", "random")
            .opt("fs.s3a.experimental.input.fadvise", "random");
    long length = knownLength;
    if (length == Storage.UNKNOWN_LENGTH) {
      FileStatus status = fs.getFileStatus(file);
      length = status.getLen();
      request.withFileStatus(status);
    }
    request.opt("fs.option.openfile.length", Long.toString(length));
    return new RemoteInput(
        path, length, new HadoopSource(path, FutureIO.awaitFuture(request.build())));
  }

  @Override
  public void fetch(long position, byte[] target, int offset, int length) {
    try {
      stream.readFully(position, target, offset, length);
    } catch (EOFException e) {
      throw Locations.truncated(path, position + length);
    } catch (IOException e) {
      throw Locations.failure("read", path, e);
    }
  }

  @Override
  public void close() {
    try {
      stream.close();
    } catch (IOException e) {
      throw SeracException.io("close", path, e);
    }
  }
}

package dev.serac.storage.hadoop;

import dev.serac.error.SeracException;
import dev.serac.storage.OutputFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file written through a Hadoop stream. */
final class HadoopOutput extends OutputFile {
  private final String path;
  private final FileSystem fs;
  private final Path file;
  private final FSDataOutputStream stream;
  private boolean complete;

  HadoopOutput(String path, FileSystem fs, Path file, FSDataOutputStream stream) {
    this.path = path;
    this.fs = fs;
    this.file = file;
    this.stream = stream;
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public long position() {
    return stream.getPos();
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      stream.write(bytes, offset, length);
    } catch (IOException e) {
      throw SeracException.io("write", path, e);
    }
  }

  @Override
  public long finish() {
    try {
      stream.close();
      // An interrupted S3A stream closes normally without having uploaded anything.
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException("interrupted while finishing the file");
      }
      complete = true;
      return position();
    } catch (IOException e) {
      throw SeracException.io("write", path, e);
    }
  }

  @Override
  public void close() {
    if (complete) {
      return;
    }
    try {
      if (stream.hasCapability("fs.capability.outputstream.abortable")) {
        stream.abort();
      } else {
        stream.close();
        fs.delete(file, false);
      }
    } catch (IOException e) {
      throw SeracException.io("discard", path, e);
    }
  }
}

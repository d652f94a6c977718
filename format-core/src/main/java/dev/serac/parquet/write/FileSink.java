package dev.serac.parquet.write;

import dev.serac.storage.OutputFile;

/** A file behind a buffer, so that small pages and structures reach storage in few calls. */
final class FileSink {
  private static final int BUFFER_BYTES = 128 << 10;

  private final OutputFile file;
  private final ByteSink buffer = new ByteSink();

  FileSink(OutputFile file) {
    this.file = file;
  }

  long position() {
    return file.position() + buffer.size();
  }

  /** Where to append to the file. */
  ByteSink buffer() {
    if (buffer.size() >= BUFFER_BYTES) {
      drain();
    }
    return buffer;
  }

  void write(byte[] bytes) {
    if (bytes.length < BUFFER_BYTES) {
      buffer().write(bytes, 0, bytes.length);
    } else {
      drain();
      file.write(bytes);
    }
  }

  long finish() {
    drain();
    return file.finish();
  }

  private void drain() {
    file.write(buffer.array(), 0, buffer.size());
    buffer.truncate(0);
  }
}

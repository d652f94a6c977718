package dev.serac.data.read;

import dev.serac.avro.AvroReader;
import dev.serac.error.SeracException;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ContentFile;
import dev.serac.orc.OrcReader;
import dev.serac.parquet.ParquetReader;
import dev.serac.storage.InputFile;
import dev.serac.storage.Storage;

/** Opens a data or delete file as it stands, by its format. */
public final class FileReaders {
  private FileReaders() {}

  public static BatchReader open(Storage storage, ContentFile file, ReadRequest request) {
    return switch (file.format()) {
      case PARQUET -> ParquetReader.open(input(storage, file), request);
      case ORC -> OrcReader.open(input(storage, file), request);
      case AVRO -> AvroReader.open(input(storage, file), request);
      case PUFFIN ->
          throw SeracException.corrupt(
              "The table lists %s as a file of rows in %s format. Roll it back to a version that does not.",
              file.path(), file.format());
    };
  }

  static InputFile input(Storage storage, ContentFile file) {
    if (file.keyMetadata() != null && file.keyMetadata().length() > 0) {
      throw SeracException.unsupported(
          "File %s is encrypted, and Serac does not support table encryption. Read it with an engine that does.",
          file.path());
    }
    return storage.open(file.path(), file.sizeInBytes());
  }
}

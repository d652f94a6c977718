package dev.serac.data.read;

import dev.serac.avro.AvroReader;
import dev.serac.error.SeracException;
import dev.serac.format.BatchChecker;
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
      case ORC -> checked(OrcReader.open(input(storage, file), request), file, request);
      case AVRO ->
          checked(
              AvroReader.open(completeAvro(input(storage, file), file), request), file, request);
      case PUFFIN ->
          throw SeracException.corrupt(
              "The table lists %s as a file of rows in %s format. Roll it back to a version that does not.",
              file.path(), file.format());
    };
  }

  /** An imported file may hold nulls that the table forbids. Parquet's reader checks by itself. */
  private static BatchReader checked(BatchReader reader, ContentFile file, ReadRequest request) {
    return BatchChecker.checked(reader, request.projection(), file.path());
  }

  /** Avro has no footer, so only its entry can tell that a file was cut between two blocks. */
  private static InputFile completeAvro(InputFile input, ContentFile file) {
    try {
      if (input.length() != file.sizeInBytes()) {
        long found = AvroReader.metrics(input).recordCount();
        if (found < file.recordCount()) {
          throw SeracException.corrupt("it holds %d of %d rows", found, file.recordCount());
        }
      }
      return input;
    } catch (RuntimeException e) {
      input.close();
      throw SeracException.inFile(file.path(), e);
    }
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

package dev.serac.parquet;

import dev.serac.error.SeracException;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadRequest;
import dev.serac.parquet.read.RowGroupReader;
import dev.serac.storage.InputFile;

/** Reads Parquet files, whoever wrote them. */
public final class ParquetReader {
  private ParquetReader() {}

  /**
   * Opens a file, which the reader then owns. Fields are matched by id; those without one go by the
   * request's name mapping or, if that is empty too, by their position. Rows are filtered exactly
   * by the columns that the file has.
   */
  public static BatchReader open(InputFile file, ReadRequest request) {
    try {
      return new RowGroupReader(file, request);
    } catch (RuntimeException e) {
      file.close();
      throw SeracException.inFile(file.path(), e);
    }
  }
}

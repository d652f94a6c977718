package dev.serac.manifest;

import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.partition.Partition;
import dev.serac.schema.Bytes;
import dev.serac.schema.ReservedFields;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A data file, a delete file, or one deletion vector within a Puffin file.
 *
 * @param equalityIds the key fields of equality deletes, else empty
 * @param firstRowId the row id of a data file's first row; null until a version 3 commit assigns it
 * @param referencedDataFile the only data file that position deletes refer to, if they say so
 * @param blob where a deletion vector lies in its file
 * @param keyMetadata set only for an encrypted file
 */
public record ContentFile(
    Content content,
    String path,
    FileFormat format,
    Partition partition,
    FileMetrics metrics,
    List<Integer> equalityIds,
    @Nullable Integer sortOrderId,
    @Nullable Long firstRowId,
    @Nullable String referencedDataFile,
    @Nullable Blob blob,
    @Nullable Bytes keyMetadata)
    implements Serializable {

  /** What a file holds, in the order of the spec's codes. */
  public enum Content {
    DATA,
    POSITION_DELETES,
    EQUALITY_DELETES;

    @SuppressWarnings("EnumOrdinal") // The order is the spec's.
    public int code() {
      return ordinal();
    }
  }

  /** A run of bytes in a Puffin file. */
  public record Blob(long offset, long length) implements Serializable {}

  /** What tells files apart: deletion vectors share a path, and differ in their blobs. */
  public record Key(String path, @Nullable Blob blob) implements Serializable {}

  public ContentFile {
    equalityIds = List.copyOf(equalityIds);
  }

  public static ContentFile data(
      String path,
      FileFormat format,
      Partition partition,
      FileMetrics metrics,
      @Nullable Integer sortOrderId) {
    return new ContentFile(
        Content.DATA,
        path,
        format,
        partition,
        metrics,
        List.of(),
        sortOrderId,
        null,
        null,
        null,
        null);
  }

  public static ContentFile positionDeletes(
      String path,
      FileFormat format,
      Partition partition,
      FileMetrics metrics,
      @Nullable String referencedDataFile) {
    return new ContentFile(
        Content.POSITION_DELETES,
        path,
        format,
        partition,
        metrics,
        List.of(),
        null,
        null,
        referencedDataFile,
        null,
        null);
  }

  /** A deletion vector, whose {@code metrics} give its cardinality and the whole file's length. */
  public static ContentFile deletionVector(
      String path, Partition partition, FileMetrics metrics, String referencedDataFile, Blob blob) {
    return new ContentFile(
        Content.POSITION_DELETES,
        path,
        FileFormat.PUFFIN,
        partition,
        metrics,
        List.of(),
        null,
        null,
        referencedDataFile,
        blob,
        null);
  }

  public static ContentFile equalityDeletes(
      String path,
      FileFormat format,
      Partition partition,
      FileMetrics metrics,
      List<Integer> equalityIds) {
    return new ContentFile(
        Content.EQUALITY_DELETES,
        path,
        format,
        partition,
        metrics,
        equalityIds,
        null,
        null,
        null,
        null,
        null);
  }

  public Key key() {
    return new Key(path, blob);
  }

  /** The paths of some files, each once: deletion vectors share theirs. */
  public static List<String> paths(List<ContentFile> files) {
    return files.stream().map(ContentFile::path).distinct().toList();
  }

  public boolean isData() {
    return content == Content.DATA;
  }

  public boolean isDeletionVector() {
    return format == FileFormat.PUFFIN;
  }

  /** The one data file that these position deletes refer to, as their entry or its bounds show. */
  public @Nullable String onlyDataFile() {
    if (content != Content.POSITION_DELETES) {
      return null;
    }
    ColumnMetrics paths = metrics.columns().get(ReservedFields.DELETE_FILE_PATH.id());
    Bytes lower = paths == null ? null : paths.lowerBound();
    return referencedDataFile == null
            && paths != null
            && lower != null
            && lower.equals(paths.upperBound())
        ? lower.toUtf8()
        : referencedDataFile;
  }

  /**
   * The number of rows. It is negative for some imported Avro files, whose rows were not counted.
   */
  public long recordCount() {
    return metrics.recordCount();
  }

  /** The length of the whole file. */
  public long sizeInBytes() {
    return metrics.sizeInBytes();
  }

  /** The bytes that belong to this entry: a deletion vector's own, else the whole file's. */
  public long contentSizeInBytes() {
    return blob == null ? sizeInBytes() : blob.length();
  }

  public ContentFile withMetrics(FileMetrics newMetrics) {
    return new ContentFile(
        content,
        path,
        format,
        partition,
        newMetrics,
        equalityIds,
        sortOrderId,
        firstRowId,
        referencedDataFile,
        blob,
        keyMetadata);
  }

  public ContentFile withPaths(String newPath, @Nullable String newReferencedDataFile) {
    return new ContentFile(
        content,
        newPath,
        format,
        partition,
        metrics,
        equalityIds,
        sortOrderId,
        firstRowId,
        newReferencedDataFile,
        blob,
        keyMetadata);
  }

  public ContentFile withFirstRowId(@Nullable Long newFirstRowId) {
    return new ContentFile(
        content,
        path,
        format,
        partition,
        metrics,
        equalityIds,
        sortOrderId,
        newFirstRowId,
        referencedDataFile,
        blob,
        keyMetadata);
  }
}

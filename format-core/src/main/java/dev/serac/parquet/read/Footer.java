package dev.serac.parquet.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.storage.InputFile;
import dev.serac.storage.TailCachedFile;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** An open file and what its footer says. */
record Footer(InputFile file, FileMetaData metadata, FileField root, LegacyCalendar calendar) {
  /** The footer's length and the magic number. */
  private static final int TRAILER = 8;

  static Footer read(InputFile source) {
    InputFile file = new TailCachedFile(source);
    byte[] trailer = file.read(file.length() - TRAILER, TRAILER);
    String magic = new String(trailer, Integer.BYTES, Integer.BYTES, ISO_8859_1);
    if (magic.equals("PARE")) {
      throw encrypted(file);
    }
    if (!magic.equals("PAR1")) {
      throw SeracException.corrupt("it does not end as a Parquet file does");
    }
    long end = file.length() - TRAILER;
    FileWindow window = new FileWindow(file).moveTo(end - Page.intAt(trailer, 0), end);
    Limit.FOOTER_BYTES.check(end - window.position());
    FileMetaData metadata = window.parse(new FileMetaData());
    if (metadata.isSetEncryption_algorithm()) {
      throw encrypted(file);
    }
    FileField root = FileSchema.parse(metadata.schema);
    List<FileField> leaves = root.leaves();
    metadata.row_groups.forEach(group -> check(group, leaves));
    return new Footer(file, metadata, root, LegacyCalendar.of(metadata));
  }

  private static SeracException encrypted(InputFile file) {
    return SeracException.unsupported(
        "File %s uses Parquet encryption, which Serac does not support. Read it with an engine that does.",
        file.path());
  }

  /** The footer has no checksum, so what it says twice is compared. */
  private static void check(RowGroup group, List<FileField> leaves) {
    if (group.num_rows < 0 || group.columns.size() != leaves.size()) {
      throw SeracException.corrupt(
          "a row group has %d rows and %d of the %d columns",
          group.num_rows, group.columns.size(), leaves.size());
    }
    for (FileField leaf : leaves) {
      ColumnChunk chunk = group.columns.get(leaf.leafIndex());
      ColumnMetaData column = chunk.meta_data;
      if (chunk.isSetFile_path() && !chunk.file_path.isEmpty()) {
        throw SeracException.unsupported(
            "its data lies in %s. Use that file instead of this summary.", chunk.file_path);
      }
      if (column == null
          || column.type != leaf.element().type
          || column.num_values < group.num_rows
          || (column.num_values > group.num_rows && !leaf.levels().isRepeated())) {
        throw SeracException.corrupt("column %s does not fit its row group", leaf.name());
      }
    }
  }

  /** The row groups that have rows. */
  List<Group> groups() {
    List<Group> groups = new ArrayList<>();
    long firstRow = 0;
    for (RowGroup group : metadata.row_groups) {
      if (group.num_rows > 0) {
        groups.add(new Group(firstRow, group.num_rows, group.columns));
      }
      firstRow += group.num_rows;
    }
    return groups;
  }

  /** A row group, and the position of its first row in the file. */
  record Group(long firstRow, long rowCount, List<ColumnChunk> chunks) {
    ColumnChunk chunk(FileField leaf) {
      return chunks.get(leaf.leafIndex());
    }

    long offset() {
      return chunks.isEmpty() ? 0 : bytesOf(chunks.get(0).meta_data).offset();
    }

    /**
     * The first row at or after a byte of the file, as if the rows lay evenly over the group's
     * bytes. Ranges that share out a file's bytes thereby share out its rows.
     */
    long rowAt(long position) {
      double length = chunks.stream().mapToDouble(c -> c.meta_data.total_compressed_size).sum();
      double share = Math.max(0, position - Math.max(0, offset())) / Math.max(1, length);
      return share >= 1 || position == Long.MAX_VALUE ? rowCount : (long) (share * rowCount);
    }
  }

  /** Where a column chunk lies. Some writers give an absent page the offset zero. */
  static InputFile.Range bytesOf(ColumnMetaData column) {
    long dictionary = column.dictionary_page_offset;
    boolean dictionaryFirst =
        dictionary > 0 && (dictionary < column.data_page_offset || column.data_page_offset == 0);
    return new InputFile.Range(
        dictionaryFirst ? dictionary : column.data_page_offset, column.total_compressed_size);
  }
}

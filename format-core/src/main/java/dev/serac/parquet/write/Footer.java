package dev.serac.parquet.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** What ends a file: the column indexes, the offset indexes, and the metadata. */
final class Footer {
  static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

  /** In the form that parquet-java must be able to parse before it trusts statistics. */
  private static final String CREATED_BY = "serac version 0.1.0 (build release)";

  private final FileSchema schema;
  private final List<RowGroup> rowGroups = new ArrayList<>();
  private final List<ChunkWriter.Written> chunks = new ArrayList<>();

  Footer(FileSchema schema) {
    this.schema = schema;
  }

  void addRowGroup(List<ChunkWriter.Written> written, long rows) {
    List<ColumnChunk> columns = written.stream().map(ChunkWriter.Written::chunk).toList();
    long uncompressed = 0;
    long compressed = 0;
    for (ColumnChunk column : columns) {
      uncompressed += column.getMeta_data().getTotal_uncompressed_size();
      compressed += column.getMeta_data().getTotal_compressed_size();
    }
    rowGroups.add(
        new RowGroup(columns, uncompressed, rows)
            .setFile_offset(columns.get(0).getFile_offset())
            .setTotal_compressed_size(compressed));
    chunks.addAll(written);
  }

  long rows() {
    return rowGroups.stream().mapToLong(RowGroup::getNum_rows).sum();
  }

  List<Long> splitOffsets() {
    return rowGroups.stream().map(RowGroup::getFile_offset).toList();
  }

  void writeTo(FileSink out) {
    for (ChunkWriter.Written written : chunks) {
      if (written.bounds() != null) {
        written
            .chunk()
            .setColumn_index_offset(out.position())
            .setColumn_index_length(
                out.buffer().writeThrift(written.bounds(), Util::writeColumnIndex));
      }
    }
    for (ChunkWriter.Written written : chunks) {
      written
          .chunk()
          .setOffset_index_offset(out.position())
          .setOffset_index_length(
              out.buffer().writeThrift(written.offsets(), Util::writeOffsetIndex));
    }
    FileMetaData metadata =
        new FileMetaData(1, schema.elements(), rows(), rowGroups)
            .setCreated_by(CREATED_BY)
            .setColumn_orders(
                Collections.nCopies(
                    schema.leaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    int length = out.buffer().writeThrift(metadata, Util::writeFileMetaData);
    out.buffer().writeInt(length);
    out.write(MAGIC);
  }
}

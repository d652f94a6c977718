package dev.serac.parquet.write;

import dev.serac.parquet.Codec;
import dev.serac.schema.Field;
import dev.serac.schema.ListType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Type;
import dev.serac.vector.Column;
import dev.serac.vector.ListColumn;
import dev.serac.vector.StructColumn;
import java.util.Iterator;
import java.util.List;

/** Shreds nested columns into the chunks of one row group, visiting them as the schema does. */
final class RowGroupWriter {
  private final List<ChunkWriter> chunks;
  private final PageCompressor compressor;
  private long rows;

  RowGroupWriter(List<Leaf> leaves, WriterOptions options, Codec codec) {
    this.compressor = new PageCompressor(codec);
    this.chunks =
        leaves.stream()
            .map(leaf -> new ChunkWriter(leaf, options, compressor.forAnotherColumn()))
            .toList();
  }

  void write(Type type, List<Column> columns, int from, int to) {
    writeChildren(type, columns, Entries.ofRows(from, to), chunks.iterator());
    rows += to - from;
  }

  long rows() {
    return rows;
  }

  List<ChunkWriter> chunks() {
    return chunks;
  }

  long estimatedLength() {
    return chunks.stream().mapToLong(ChunkWriter::estimatedLength).sum();
  }

  long retainedBytes() {
    return compressor.retainedBytes() + chunks.stream().mapToLong(ChunkWriter::retainedBytes).sum();
  }

  private static void writeChildren(
      Type parent, List<Column> columns, Entries entries, Iterator<ChunkWriter> chunks) {
    List<Field> fields = parent.children();
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      if (FileSchema.isStored(parent, field)) {
        Column column = columns.get(i);
        write(
            field.type(),
            column,
            field.required() ? entries : entries.intoOptional(column),
            chunks);
      }
    }
  }

  private static void write(
      Type type, Column column, Entries entries, Iterator<ChunkWriter> chunks) {
    if (column instanceof ListColumn lists) {
      Column elements = lists.elements();
      writeChildren(
          type,
          type instanceof ListType ? List.of(elements) : ((StructColumn) elements).children(),
          entries.intoElements(lists),
          chunks);
    } else if (type == Primitive.VARIANT) {
      ((StructColumn) column).children().forEach(half -> chunks.next().write(half, entries));
    } else if (column instanceof StructColumn struct) {
      writeChildren(type, struct.children(), entries, chunks);
    } else {
      chunks.next().write(column, entries);
    }
  }
}

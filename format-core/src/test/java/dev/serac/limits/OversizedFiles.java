package dev.serac.limits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.io.BinaryData;
import org.apache.orc.OrcProto;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Builds files that no writer would, out of byte arrays, text and holes. */
final class OversizedFiles {
  /** Twice the heap of a {@link ChildJvm}. */
  static final int HUGE = 256 << 20;

  /** Stands for {@link #HUGE} zeros, which take no room on disk. */
  static final Object HOLE = new Object();

  private static final byte[] MEGABYTE = new byte[1 << 20];
  private static final byte[] SYNC = "sixteen sync byt".getBytes(UTF_8);

  private OversizedFiles() {}

  static void write(Path file, Object... parts) throws IOException {
    try (FileChannel channel = FileChannel.open(file, CREATE, WRITE)) {
      for (Object part : parts) {
        if (part == HOLE) {
          channel.position(channel.position() + HUGE);
        } else {
          channel.write(ByteBuffer.wrap(join(part)));
        }
      }
    }
  }

  static byte[] join(Object... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (Object part : parts) {
      all.writeBytes(part instanceof String text ? text.getBytes(UTF_8) : (byte[]) part);
    }
    return all.toByteArray();
  }

  static byte[] repeat(byte[] part, int times) {
    ByteBuffer all = ByteBuffer.allocate(part.length * times);
    while (all.hasRemaining()) {
      all.put(part);
    }
    return all.array();
  }

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }

  static byte[] littleEndian(int value) {
    return ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(value).array();
  }

  static byte[] hugeZstd() {
    return repeat(Zstd.compress(MEGABYTE), HUGE / MEGABYTE.length);
  }

  static byte[] hugeGzip() throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(member)) {
      gzip.write(MEGABYTE);
    }
    return repeat(member.toByteArray(), HUGE / MEGABYTE.length);
  }

  /** A short JSON array whose tree is huge. */
  static String manyObjects() {
    return "[" + "{},".repeat(2_000_000) + "{}]";
  }

  static byte[] zigzag(long value) {
    byte[] bytes = new byte[10];
    return Arrays.copyOf(bytes, BinaryData.encodeLong(value, bytes, 0));
  }

  static byte[] avroBytes(Object content) {
    return join(zigzag(join(content).length), content);
  }

  /** The header of a file whose one field, {@code a}, has a type given in JSON. */
  static byte[] avroHeader(String type, String codec) {
    return headerOfFields(avroField("a", type), codec);
  }

  private static byte[] headerOfFields(String fields, String codec) {
    return join(
        "Obj\1",
        zigzag(2),
        avroBytes("avro.schema"),
        avroBytes(avroRecord("row", fields)),
        avroBytes("avro.codec"),
        avroBytes(codec),
        zigzag(0),
        SYNC);
  }

  static byte[] avro(String type, String codec, byte[] oneRow) {
    return join(avroHeader(type, codec), zigzag(1), avroBytes(oneRow), SYNC);
  }

  /** Blocks of one compressed row each, which come to {@link #HUGE} bytes. */
  static byte[] avroRows(String fields, byte[] row) {
    byte[] block = join(zigzag(1), avroBytes(Zstd.compress(row)), SYNC);
    return join(headerOfFields(fields, "zstandard"), repeat(block, HUGE / row.length));
  }

  static String avroRecord(String name, String fields) {
    return "{\"type\": \"record\", \"name\": \"%s\", \"fields\": [%s]}".formatted(name, fields);
  }

  static String avroField(String name, String type) {
    return "{\"name\": \"%s\", \"type\": %s}".formatted(name, type);
  }

  /** The end of a Parquet file. */
  static byte[] parquetTail(byte[] footer) {
    return join(footer, littleEndian(footer.length), "PAR1");
  }

  /** A footer for one row of one column, whose chunk follows the magic number. */
  static byte[] parquetFooter(
      Type type, FieldRepetitionType repetition, long length, Consumer<FileMetaData> edit)
      throws IOException {
    ColumnMetaData column =
        new ColumnMetaData(
            type, List.of(Encoding.PLAIN), List.of("a"), CompressionCodec.ZSTD, 1, HUGE, length, 4);
    RowGroup group = new RowGroup(List.of(new ColumnChunk(4).setMeta_data(column)), length, 1);
    List<SchemaElement> schema =
        List.of(
            new SchemaElement("row").setNum_children(1),
            new SchemaElement("a").setType(type).setRepetition_type(repetition).setField_id(1));
    FileMetaData metadata = new FileMetaData(1, new ArrayList<>(schema), 1, List.of(group));
    edit.accept(metadata);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, bytes);
    return parquetTail(bytes.toByteArray());
  }

  static byte[] pageHeader(PageHeader header) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writePageHeader(header, bytes);
    return bytes.toByteArray();
  }

  /** An ORC file without stripes. */
  static byte[] orc(byte[] footer, OrcProto.CompressionKind codec) {
    byte[] postScript =
        OrcProto.PostScript.newBuilder()
            .setMagic("ORC")
            .setCompression(codec)
            .setCompressionBlockSize(MEGABYTE.length)
            .setFooterLength(footer.length)
            .build()
            .toByteArray();
    return join("ORC", footer, postScript, new byte[] {(byte) postScript.length});
  }
}

package dev.serac.limits;

import static dev.serac.limits.OversizedFiles.HOLE;
import static dev.serac.limits.OversizedFiles.HUGE;
import static dev.serac.limits.OversizedFiles.avro;
import static dev.serac.limits.OversizedFiles.avroBytes;
import static dev.serac.limits.OversizedFiles.avroField;
import static dev.serac.limits.OversizedFiles.avroHeader;
import static dev.serac.limits.OversizedFiles.avroRecord;
import static dev.serac.limits.OversizedFiles.hex;
import static dev.serac.limits.OversizedFiles.hugeGzip;
import static dev.serac.limits.OversizedFiles.hugeZstd;
import static dev.serac.limits.OversizedFiles.join;
import static dev.serac.limits.OversizedFiles.littleEndian;
import static dev.serac.limits.OversizedFiles.manyObjects;
import static dev.serac.limits.OversizedFiles.orc;
import static dev.serac.limits.OversizedFiles.pageHeader;
import static dev.serac.limits.OversizedFiles.parquetFooter;
import static dev.serac.limits.OversizedFiles.parquetTail;
import static dev.serac.limits.OversizedFiles.repeat;
import static dev.serac.limits.OversizedFiles.zigzag;
import static org.apache.parquet.format.FieldRepetitionType.REPEATED;
import static org.apache.parquet.format.FieldRepetitionType.REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.github.luben.zstd.Zstd;
import com.sun.net.httpserver.HttpServer;
import dev.serac.data.write.FileWriters;
import dev.serac.format.BatchWriter;
import dev.serac.format.FileFormat;
import dev.serac.format.MetricsMode;
import dev.serac.format.MetricsModes;
import dev.serac.schema.StructType;
import dev.serac.settings.Settings;
import dev.serac.storage.OutputFile;
import dev.serac.vector.Batch;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ListColumn;
import dev.serac.vector.LongColumn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.orc.OrcProto;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each input would exhaust the heap or the stack of the JVM that reads it, were it not refused. */
class OversizedInputTest {
  private static final String JSON = "or more bytes of JSON, and the limit is 16777216. Restore";
  private static final String FOOTER = "footer or index, and the limit is 8388608. Restore";
  private static final String ITEMS = "footer or index, and the limit is 524288. Restore";
  private static final String BLOCK = "manifest list, and the limit is 33554432. Restore";
  private static final String VALUES = "or batch, and the limit is 2097152. Restore";
  private static final String COLUMN_DEPTH = "nested more than 100 levels deep. Flatten";
  private static final int MANY = Integer.MAX_VALUE / 2;

  @TempDir Path folder;

  /** For each input, a part of the error. Its name tells {@link OversizedReader} what it is. */
  private final Map<String, String> errors = new LinkedHashMap<>();

  @TestFactory
  Stream<DynamicTest> isRefusedByNameInASmallHeap() throws Exception {
    metadata();
    avroFiles();
    manifests();
    parquetFooters();
    parquetPages();
    orcFiles();
    deletes();
    variants();
    HttpServer server = restCatalog();
    try {
      Map<String, String> endings =
          ChildJvm.run("true", OversizedReader.class, List.copyOf(errors.keySet()));
      return errors.keySet().stream()
          .map(
              input ->
                  dynamicTest(
                      input.substring(input.lastIndexOf('/') + 1),
                      () -> assertThat(endings.get(input)).contains(input, errors.get(input))));
    } finally {
      server.stop(0);
    }
  }

  private String add(String name, String error, Object... parts) throws IOException {
    Path file = folder.resolve(name);
    if (parts.length > 0) {
      OversizedFiles.write(file, parts);
    }
    errors.put(file.toString(), error);
    return file.toString();
  }

  private void metadata() throws IOException {
    add("long.metadata", JSON, "{", HOLE, "}");
    add("gzip.metadata", JSON, hugeGzip());
    add("items.metadata", ITEMS, "{\"other\": ", manyObjects(), "}");
    add("deep.metadata", "maximum allowed nesting depth (1000)", "{\"x\":", "[".repeat(100_000));
    String list = "{'type': 'list', 'element-id': %d, 'element-required': true, 'element': %s}";
    String type = "'int'";
    for (int id = 2; id < 900; id++) {
      type = list.formatted(id, type);
    }
    String table =
        """
        {'format-version': 1, 'location': 'x', 'last-updated-ms': 1,
         'schema': {'fields': [{'id': 1, 'name': 'a', 'required': true, 'type': %s}]}}""";
    add("deep-type.metadata", COLUMN_DEPTH, table.formatted(type).replace('\'', '"'));
  }

  private void avroFiles() throws IOException {
    String text = "\"string\"";
    add("header.avro", FOOTER, "Obj\1", zigzag(1), avroBytes("k"), zigzag(16 << 20), HOLE, "x");
    add("block.avro", BLOCK, avroHeader(text, "null"), zigzag(1), zigzag(HUGE), HOLE, "x");
    add("zstd.avro", BLOCK, avro(text, "zstandard", hugeZstd()));
    add("string.avro", HUGE + " overruns its block). Restore", avro(text, "null", zigzag(HUGE)));
    byte[] nulls = repeat(zigzag(50_000), 10_000);
    String ofNulls = "{\"type\": \"array\", \"items\": \"null\"}";
    add("nulls.list.avro", VALUES, avro(ofNulls, "null", nulls));
    add("skipped-nulls.skip.avro", VALUES, avro(ofNulls, "null", nulls));
    add("schema-items.avro", ITEMS, avroHeader(manyObjects(), "null"));
    String nesting = "nested more than 300 levels deep. Flatten";
    add("recursive.avro", nesting, avroHeader("[\"null\", \"row\"]", "null"));
    String array = "{\"type\": \"array\", \"items\": ";
    add("deep.avro", nesting, avroHeader(array.repeat(900) + text + "}".repeat(900), "null"));
    String doubling = avroRecord("r0", "");
    for (int i = 1; i < 60; i++) {
      String again = avroField("b", "\"r" + (i - 1) + "\"");
      doubling = avroRecord("r" + i, avroField("a", doubling) + "," + again);
    }
    add("doubling.skip.avro", ITEMS, avroHeader(doubling, "null"));
  }

  private void manifests() throws IOException {
    byte[] path = avroBytes("x".repeat(1 << 20));
    String entry =
        avroField("status", "\"int\"")
            + ","
            + avroField("data_file", avroRecord("r2", avroField("file_path", "\"string\"")));
    add("paths.manifest", BLOCK, OversizedFiles.avroRows(entry, join(zigzag(1), path)));
    String listed =
        String.join(
            ",",
            avroField("manifest_path", "\"string\""),
            avroField("manifest_length", "\"long\""),
            avroField("partition_spec_id", "\"int\""));
    add("paths.snapshot", BLOCK, OversizedFiles.avroRows(listed, join(path, hex("0000"))));
  }

  private void parquetFooters() throws IOException {
    add("footer.parquet", FOOTER, "PAR1", HOLE, littleEndian(HUGE), "PAR1");
    // Field 2, a list of two million structs that hold only an empty name.
    byte[] elements = join(hex("29fc80897a"), repeat(hex("480000"), 2_000_000));
    add("items.parquet", ITEMS, "PAR1", parquetTail(elements));
    // Field 15, which no version of Parquet has, is a list of a list of a list...
    byte[] lists = join(hex("f9"), repeat(hex("19"), 1 << 20));
    add("thrift.parquet", "more than 64 levels deep). Restore", "PAR1", parquetTail(lists));
    SchemaElement group = new SchemaElement("g").setRepetition_type(REQUIRED).setNum_children(1);
    Consumer<FileMetaData> nest = file -> file.schema.addAll(1, Collections.nCopies(50_000, group));
    add("deep.parquet", COLUMN_DEPTH, "PAR1", parquetFooter(Type.INT64, REQUIRED, 0, nest));
    ByteArrayOutputStream bloom = new ByteArrayOutputStream();
    Util.writeBloomFilterHeader(
        new BloomFilterHeader(
            HUGE,
            BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
            BloomFilterHash.XXHASH(new XxHash()),
            BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
        bloom);
    byte[] footer =
        parquetFooter(Type.INT64, REQUIRED, 0, file -> chunk(file).setBloom_filter_offset(4));
    add("bloom.key.parquet", BLOCK, "PAR1", bloom.toByteArray(), HOLE, footer);
  }

  private static ColumnMetaData chunk(FileMetaData file) {
    return file.row_groups.get(0).columns.get(0).meta_data;
  }

  private void parquetPages() throws IOException {
    byte[] stored = pageHeader(dataPage(8, HUGE, 1, Encoding.PLAIN));
    byte[] footer = parquetFooter(Type.INT64, REQUIRED, HUGE + stored.length, file -> {});
    add("stored.long.parquet", BLOCK, "PAR1", stored, HOLE, footer);
    byte[] zeros = hugeZstd();
    PageHeader inflating = dataPage(HUGE, zeros.length, 1, Encoding.PLAIN);
    addPage("zstd.long.parquet", BLOCK, Type.INT64, REQUIRED, inflating, zeros, 1);

    byte[] body = Zstd.compress(new byte[8]);
    PageHeader plain = dataPage(8, body.length, MANY, Encoding.PLAIN);
    addPage("levels.list.parquet", VALUES, Type.INT64, REPEATED, plain, body, MANY);
    PageHeader runs = dataPage(8, body.length, MANY, Encoding.RLE);
    addPage("runs.flag.parquet", VALUES, Type.BOOLEAN, REQUIRED, runs, body, MANY);
    PageHeader dictionary =
        new PageHeader(PageType.DICTIONARY_PAGE, 8, body.length)
            .setDictionary_page_header(new DictionaryPageHeader(MANY, Encoding.PLAIN));
    addPage("dictionary.long.parquet", VALUES, Type.INT64, REQUIRED, dictionary, body, 1);
    // Blocks of 128 in 4 parts, and 2^29 values.
    byte[] deltas = Zstd.compress(hex("8001048080808002"));
    PageHeader packed = dataPage(8, deltas.length, MANY, Encoding.DELTA_BINARY_PACKED);
    addPage("deltas.long.parquet", VALUES, Type.INT64, REQUIRED, packed, deltas, MANY);
  }

  private static PageHeader dataPage(int size, int stored, int values, Encoding encoding) {
    return new PageHeader(PageType.DATA_PAGE, size, stored)
        .setData_page_header(new DataPageHeader(values, encoding, Encoding.RLE, Encoding.RLE));
  }

  private void addPage(
      String name,
      String error,
      Type type,
      FieldRepetitionType repetition,
      PageHeader header,
      byte[] body,
      int values)
      throws IOException {
    byte[] page = join(pageHeader(header), body);
    Consumer<FileMetaData> count =
        file -> {
          chunk(file).setNum_values(values);
          file.row_groups.get(0).setNum_rows(values);
        };
    add(name, error, "PAR1", page, parquetFooter(type, repetition, page.length, count));
  }

  private void orcFiles() throws IOException {
    // A megabyte of empty column statistics, in a chunk with its header of three bytes.
    byte[] items = Zstd.compress(repeat(hex("3a00"), 1 << 19));
    byte[] chunk = join(Arrays.copyOf(littleEndian(items.length * 2), 3), items);
    add("items.orc", ITEMS, orc(repeat(chunk, 256), OrcProto.CompressionKind.ZSTD));
    OrcProto.Footer.Builder deep = OrcProto.Footer.newBuilder();
    for (int i = 1; i < 50_000; i++) {
      deep.addTypesBuilder().setKind(OrcProto.Type.Kind.LIST).addSubtypes(i);
    }
    deep.addTypesBuilder().setKind(OrcProto.Type.Kind.INT);
    add("deep.orc", COLUMN_DEPTH, orc(deep.build().toByteArray(), OrcProto.CompressionKind.NONE));

    ListColumn list = new ListColumn(new LongColumn());
    list.elements().resize(12_000_000);
    list.appendLast(list.elements().size());
    writeColumn(add("elements.list.orc", VALUES), FileFormat.ORC, list);
    BytesColumn text = new BytesColumn();
    text.append(new byte[100 << 20], 0, 100 << 20);
    writeColumn(add("value.orc", BLOCK), FileFormat.ORC, text);
  }

  private static void writeColumn(String path, FileFormat format, Column column) {
    StructType type = OversizedReader.typeOf(path);
    OutputFile file = OversizedReader.STORAGE.create(path);
    MetricsModes none = new MetricsModes(MetricsMode.NONE, Map.of());
    try (BatchWriter writer = FileWriters.open(format, file, type, Settings.EMPTY, none)) {
      writer.write(new Batch(column.size(), List.of(column)));
      writer.finish();
    }
  }

  private void deletes() throws IOException {
    add("footer.puffin", BLOCK, "PFA1", HOLE, littleEndian(HUGE), littleEndian(0), "PFA1");
    add("zstd.blob", BLOCK, hugeZstd());
    add("long.vector", BLOCK, "x", HOLE, "x");
    int bitmaps = 1_500_000;
    ByteBuffer vector = ByteBuffer.allocate(20 + 12 * bitmaps);
    vector.putInt(vector.capacity() - 8).putInt(0xD1D33964).put(littleEndian(bitmaps)).putInt(0);
    byte[] empty = hex("3a30000000000000");
    for (int high = 0; high < bitmaps; high++) {
      vector.putInt(Integer.reverseBytes(high)).put(empty);
    }
    CRC32 checksum = new CRC32();
    checksum.update(vector.array(), 4, vector.position() - 4);
    add("bitmaps.vector", ITEMS, vector.putInt((int) checksum.getValue()).array());

    LongColumn keys = new LongColumn();
    keys.resize(6_000_000);
    Arrays.setAll(keys.values(), key -> key);
    writeColumn(add("keys.long.equality", "76 MB, three fifths of the heap"), FileFormat.ORC, keys);
  }

  /** Arrays of two elements that both start at offset zero, or of one. */
  private void variants() throws IOException {
    add("doubling.variant", JSON, repeat(hex("0302000000"), 60), hex("00"));
    add("deep.variant", "more than 500 levels deep", repeat(hex("03010000"), 100_000), hex("00"));
  }

  private HttpServer restCatalog() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    reply(server, "long", JSON, "identity", new byte[1 << 20], HUGE >> 20);
    reply(server, "gzip", JSON, "gzip", hugeGzip(), 1);
    reply(server, "items", ITEMS, "identity", join("{\"other\": ", manyObjects(), "}"), 1);
    server.start();
    return server;
  }

  private void reply(
      HttpServer server, String name, String error, String encoding, byte[] part, int times) {
    String path = "/" + name + ".rest";
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().add("Content-Encoding", encoding);
            exchange.sendResponseHeaders(200, 0);
            for (int i = 0; i < times; i++) {
              exchange.getResponseBody().write(part);
            }
          }
        });
    errors.put("http://127.0.0.1:" + server.getAddress().getPort() + path, error);
  }
}

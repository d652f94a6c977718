package dev.serac.orc;

import dev.serac.error.SeracException;
import dev.serac.storage.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.orc.CompressionKind;
import org.apache.orc.DataReader;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.StripeInformation;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.BufferChunkList;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.OrcTail;
import org.apache.orc.impl.ReaderImpl;

/** Gives orc-core a file's bytes without a Hadoop file system, checking each range first. */
final class OrcInput implements DataReader {
  /** The library's defaults, whatever the cluster's configuration says. */
  static final Configuration DEFAULTS = new Configuration(false);

  /** A file up to this size is fetched in one request. */
  private static final int SMALL_FILE_BYTES = 1 << 20;

  private static final int TAIL_GUESS_BYTES = 64 << 10;
  private static final int MAX_CHUNK_BYTES = 1 << 23;
  private static final int JAVA_WRITER = 0;

  private final InputFile file;
  private final byte[] tail;
  private final OrcProto.PostScript postScript;
  private final long footerOffset;
  private final CompressionKind codecKind;
  private final InStream.StreamOptions compression = InStream.options();
  private final ReaderImpl reader;
  private final boolean rebasesCalendar;

  OrcInput(InputFile file) throws IOException {
    this.file = file;
    long length = file.length();
    long tailLength = length <= SMALL_FILE_BYTES ? length : TAIL_GUESS_BYTES;
    tail = file.read(length - tailLength, tailLength);
    int postScriptLength = read(length - 1, 1).get() & 0xFF;
    long postScriptOffset = length - 1 - postScriptLength;
    postScript = OrcProto.PostScript.parseFrom(read(postScriptOffset, postScriptLength));
    if (!OrcFile.MAGIC.equals(postScript.getMagic())
        || Long.compareUnsigned(postScript.getCompressionBlockSize(), MAX_CHUNK_BYTES) > 0) {
      throw SeracException.corrupt("it does not end like an ORC file");
    }
    codecKind = CompressionKind.valueOf(postScript.getCompression().name());
    compression
        .withCodec(OrcCodecPool.getCodec(codecKind))
        .withBufferSize(ReaderImpl.getCompressionBlockSize(postScript));
    footerOffset = postScriptOffset - postScript.getFooterLength();
    OrcProto.Footer footer =
        OrcProto.Footer.parseFrom(stream(footerOffset, postScript.getFooterLength()));
    check(footer);
    OrcProto.FileTail parsed =
        OrcProto.FileTail.newBuilder().setPostscript(postScript).setFooter(footer).build();
    OrcFile.ReaderOptions options =
        OrcFile.readerOptions(DEFAULTS)
            .useUTCTimestamp(true)
            .orcTail(new OrcTail(parsed, new BufferChunk(0, 0), -1));
    reader = new ReaderImpl(new Path("orc"), options);
    // Iceberg's writers store proleptic values while their footers claim the hybrid calendar, so
    // only files that came from Hive or Spark are rebased.
    boolean proleptic = reader.writerUsedProlepticGregorian();
    rebasesCalendar =
        !proleptic && footer.getWriter() == JAVA_WRITER && !OrcTypes.hasIds(reader.getSchema());
    options.convertToProlepticGregorian(proleptic || rebasesCalendar);
  }

  private static void check(OrcProto.Footer footer) {
    if (footer.hasEncryption()) {
      throw SeracException.unsupported(
          "its columns are encrypted, which Serac does not support. Read it with an engine that does.");
    }
    long rows =
        footer.getStripesList().stream()
            .mapToLong(OrcProto.StripeInformation::getNumberOfRows)
            .sum();
    if (rows != footer.getNumberOfRows()) {
      throw SeracException.corrupt(
          "its stripes hold %d rows, not %d", rows, footer.getNumberOfRows());
    }
  }

  /** The file's schema, stripes and statistics. */
  ReaderImpl reader() {
    return reader;
  }

  /** Whether days before October 1582 are stored in the Julian calendar. */
  boolean rebasesCalendar() {
    return rebasesCalendar;
  }

  /** The statistics of each stripe, or none for a file without them. */
  List<OrcProto.StripeStatistics> stripeStatistics() throws IOException {
    long length = postScript.getMetadataLength();
    return OrcProto.Metadata.parseFrom(stream(footerOffset - length, length)).getStripeStatsList();
  }

  private ByteBuffer read(long offset, long length) {
    long inTail = offset - (file.length() - tail.length);
    return inTail >= 0 && length >= 0 && length <= tail.length - inTail
        ? ByteBuffer.wrap(tail, (int) inTail, (int) length).slice()
        : ByteBuffer.wrap(file.read(offset, length));
  }

  private InStream stream(long offset, long length) {
    return InStream.create(
        "metadata", new BufferChunk(read(offset, length), 0), 0, length, compression);
  }

  @Override
  public OrcProto.StripeFooter readStripeFooter(StripeInformation stripe) throws IOException {
    long streamBytes = stripe.getIndexLength() + stripe.getDataLength();
    OrcProto.StripeFooter.Builder footer =
        OrcProto.StripeFooter.parseFrom(
            stream(stripe.getOffset() + streamBytes, stripe.getFooterLength()))
            .toBuilder();
    for (OrcProto.Stream.Builder stream : footer.getStreamsBuilderList()) {
      if (stream.getLength() < 0 || stream.getLength() > streamBytes) {
        throw SeracException.corrupt("a stream overruns the stripe at %d", stripe.getOffset());
      }
      streamBytes -= stream.getLength();
      if (stream.getKind().name().startsWith("BLOOM_FILTER")) {
        // The library reads no row index beside these unless it does the filtering itself.
        stream.clearKind();
      }
    }
    if (footer.getWriterTimezone().isEmpty()) {
      // Left without a zone, the library would take the JVM's.
      footer.setWriterTimezone("UTC");
    }
    return footer.build();
  }

  @Override
  public BufferChunkList readFileData(BufferChunkList chunks, boolean direct) {
    List<InputFile.Range> ranges = new ArrayList<>();
    for (BufferChunk chunk = chunks.get(); chunk != null; chunk = (BufferChunk) chunk.next) {
      ranges.add(new InputFile.Range(chunk.getOffset(), chunk.getLength()));
    }
    if (tail.length < file.length()) {
      file.prefetch(ranges);
    }
    for (BufferChunk chunk = chunks.get(); chunk != null; chunk = (BufferChunk) chunk.next) {
      chunk.setChunk(read(chunk.getOffset(), chunk.getLength()));
    }
    return chunks;
  }

  @Override
  public InStream.StreamOptions getCompressionOptions() {
    return compression;
  }

  @Override
  public void open() {}

  @Override
  public boolean isTrackingDiskRanges() {
    return false;
  }

  @Override
  public void releaseBuffer(ByteBuffer buffer) {}

  /** The readers of a file's stripes take turns, so they share this input. */
  @Override
  public OrcInput clone() {
    return this;
  }

  /** Called after each stripe, and so not the end of this input: see {@link #release}. */
  @Override
  public void close() {}

  /** Hands the decompressor back for the next file. */
  void release() {
    OrcCodecPool.returnCodec(codecKind, compression.getCodec());
    compression.withCodec(null);
  }
}

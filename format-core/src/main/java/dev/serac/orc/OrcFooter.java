package dev.serac.orc;

import dev.serac.error.SeracException;
import dev.serac.schema.Schema;
import dev.serac.storage.InputFile;
import dev.serac.storage.TailCachedFile;
import java.io.IOException;
import java.util.List;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcUtils;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;

/** An ORC file's schema, stripes and statistics, and access to its streams. */
final class OrcFooter {
  private static final int MAX_CHUNK_BYTES = 1 << 23;

  private final InputFile file;
  private final OrcProto.PostScript postScript;
  private final long footerOffset;
  private final OrcProto.Footer footer;
  private final TypeDescription schema;
  private final boolean rebasesCalendar;

  OrcFooter(InputFile source) throws IOException {
    file = new TailCachedFile(source);
    long length = file.length();
    int postScriptLength = file.read(length - 1, 1)[0] & 0xFF;
    long postScriptOffset = length - 1 - postScriptLength;
    postScript = OrcProto.PostScript.parseFrom(file.read(postScriptOffset, postScriptLength));
    if (!OrcFile.MAGIC.equals(postScript.getMagic())
        || Long.compareUnsigned(postScript.getCompressionBlockSize(), MAX_CHUNK_BYTES) > 0) {
      throw SeracException.corrupt("it does not end like an ORC file");
    }
    footerOffset = postScriptOffset - postScript.getFooterLength();
    footer =
        OrcProto.Footer.parseFrom(stream(footerOffset, postScript.getFooterLength()).content());
    check();
    checkDepth(0, 0);
    OrcUtils.isValidTypeTree(footer.getTypesList(), 0);
    schema = OrcUtils.convertTypeFromProtobuf(footer.getTypesList(), 0);
    // Iceberg's writers store proleptic values while their footers claim the hybrid calendar, so
    // only files that came from Hive or Spark are rebased.
    rebasesCalendar =
        footer.getCalendar() != OrcProto.CalendarKind.PROLEPTIC_GREGORIAN
            && isByJavaWriter()
            && !OrcTypes.hasIds(schema);
  }

  private void check() {
    if (footer.hasEncryption()) {
      throw SeracException.unsupported(
          "its columns are encrypted, which Serac does not support. Read it with an engine that does.");
    }
    if (postScript.getVersionCount() > 0 && postScript.getVersion(0) != 0) {
      throw SeracException.unsupported(
          "its ORC version is %s. Rewrite it as 0.12.", postScript.getVersionList());
    }
    long rows = stripes().stream().mapToLong(OrcProto.StripeInformation::getNumberOfRows).sum();
    if (rows != rowCount()) {
      throw SeracException.corrupt("its stripes hold %d rows, not %d", rows, rowCount());
    }
  }

  /** orc-core walks types by recursion. They are numbered depth first, so none is met twice. */
  private int checkDepth(int type, int depth) {
    // A variant's parts are one level below it.
    if (depth > Schema.MAX_DEPTH + 1) {
      throw SeracException.unsupported(
          "its columns are nested more than %d levels deep. Flatten them.", Schema.MAX_DEPTH);
    }
    int next = type + 1;
    for (int child = footer.getTypes(type).getSubtypesCount(); child > 0; child--) {
      next = checkDepth(next, depth + 1);
    }
    return next;
  }

  TypeDescription schema() {
    return schema;
  }

  long rowCount() {
    return footer.getNumberOfRows();
  }

  List<OrcProto.StripeInformation> stripes() {
    return footer.getStripesList();
  }

  /** About how many rows take some bytes of memory, going by the file's statistics. */
  long rowsIn(long bytes) {
    double total = 1;
    for (OrcProto.ColumnStatistics column : statistics()) {
      total +=
          (double) Long.BYTES * column.getNumberOfValues()
              + column.getStringStatistics().getSum()
              + column.getBinaryStatistics().getSum();
    }
    return Math.max(1, (long) (bytes / total * rowCount()));
  }

  /** The number of rows in a row group, or zero if stripes have no index. */
  int rowGroupSize() {
    return footer.getRowIndexStride();
  }

  boolean isByJavaWriter() {
    return footer.getWriter() == OrcFile.WriterImplementation.ORC_JAVA.getId();
  }

  /** Whether the file's writer had a given fault fixed. */
  boolean hasFix(OrcFile.WriterVersion fix) {
    return footer.getWriter() != fix.getWriterImplementation().getId()
        || postScript.getWriterVersion() >= fix.getId();
  }

  /** Whether days before October 1582 are stored in the Julian calendar. */
  boolean rebasesCalendar() {
    return rebasesCalendar;
  }

  /** The statistics of each column, or none for a file without them. */
  List<OrcProto.ColumnStatistics> statistics() {
    return footer.getStatisticsList();
  }

  /** The statistics of each stripe, or none for a file without them. */
  List<OrcProto.StripeStatistics> stripeStatistics() throws IOException {
    long length = postScript.getMetadataLength();
    return OrcProto.Metadata.parseFrom(stream(footerOffset - length, length).content())
        .getStripeStatsList();
  }

  /** A stream whose bytes are read when it is first used. */
  OrcStream stream(long offset, long length) {
    return new OrcStream(
        () -> file.read(offset, length),
        CompressionKind.valueOf(postScript.getCompression().name()),
        ReaderImpl.getCompressionBlockSize(postScript));
  }

  void prefetch(List<InputFile.Range> ranges) {
    file.prefetch(ranges);
  }
}

package dev.serac.orc;

import dev.serac.error.SeracException;
import dev.serac.storage.InputFile.Range;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcProto.ColumnEncoding;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.impl.BitFieldReader;
import org.apache.orc.impl.IntegerReader;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.impl.RecordReaderImpl.PositionProviderImpl;
import org.apache.orc.impl.RunLengthByteReader;
import org.apache.orc.impl.RunLengthIntegerReader;
import org.apache.orc.impl.RunLengthIntegerReaderV2;

/**
 * Opens the streams of one stripe, and moves them all to a row group. A column's streams must be
 * opened in the order in which its index lists their positions.
 */
final class Stripe {
  private record StreamId(int column, Kind kind) {}

  private interface Parser<T> {
    T parse(byte[] content) throws IOException;
  }

  private interface Cursor {
    void seek(PositionProvider position) throws IOException;
  }

  private final OrcFooter file;
  private final OrcProto.StripeFooter footer;
  private final Map<StreamId, Range> ranges = new HashMap<>();
  private final List<Range> opened = new ArrayList<>();
  private final Map<Integer, List<Cursor>> cursors = new TreeMap<>();
  private final Map<Integer, List<OrcProto.RowIndexEntry>> indexes = new HashMap<>();
  private final Map<Integer, List<OrcProto.BloomFilter>> blooms = new HashMap<>();

  Stripe(OrcFooter file, OrcProto.StripeInformation info) throws IOException {
    this.file = file;
    long end = info.getOffset() + info.getIndexLength() + info.getDataLength();
    footer = OrcProto.StripeFooter.parseFrom(file.stream(end, info.getFooterLength()).content());
    long offset = info.getOffset();
    for (OrcProto.Stream stream : footer.getStreamsList()) {
      if (stream.hasKind()) {
        ranges.put(
            new StreamId(stream.getColumn(), stream.getKind()),
            new Range(offset, stream.getLength()));
      }
      offset += stream.getLength();
    }
    if (offset > end) {
      throw SeracException.corrupt("its streams overrun the stripe at %d", info.getOffset());
    }
  }

  OrcFooter file() {
    return file;
  }

  /** The zone of the wall clocks that columns of type {@code timestamp} were written by. */
  TimeZone writerZone() {
    return TimeZone.getTimeZone(
        footer.getWriterTimezone().isEmpty() ? "UTC" : footer.getWriterTimezone());
  }

  ColumnEncoding encoding(int column) {
    return footer.getColumns(column);
  }

  boolean has(int column, Kind kind) {
    return ranges.containsKey(new StreamId(column, kind));
  }

  /** A stream that is read from its start whatever the row group, such as a dictionary. */
  OrcStream whole(int column, Kind kind) {
    Range range = ranges.getOrDefault(new StreamId(column, kind), new Range(0, 0));
    opened.add(range);
    return file.stream(range.offset(), range.length());
  }

  OrcStream bytes(int column, Kind kind) {
    OrcStream stream = whole(column, kind);
    track(column, stream::seek);
    return stream;
  }

  BitFieldReader bits(int column, Kind kind) {
    BitFieldReader reader = new BitFieldReader(whole(column, kind));
    track(column, reader::seek);
    return reader;
  }

  RunLengthByteReader byteRuns(int column) {
    RunLengthByteReader reader = new RunLengthByteReader(whole(column, Kind.DATA));
    track(column, reader::seek);
    return reader;
  }

  IntegerReader integers(int column, Kind kind, boolean signed) throws IOException {
    IntegerReader reader = wholeIntegers(column, kind, signed);
    track(column, reader::seek);
    return reader;
  }

  IntegerReader wholeIntegers(int column, Kind kind, boolean signed) throws IOException {
    return switch (encoding(column).getKind()) {
      case DIRECT, DICTIONARY -> new RunLengthIntegerReader(whole(column, kind), signed);
      default -> new RunLengthIntegerReaderV2(whole(column, kind), signed, false);
    };
  }

  private void track(int column, Cursor cursor) {
    cursors.computeIfAbsent(column, absent -> new ArrayList<>()).add(cursor);
  }

  /** Announces the streams opened so far, and the indexes that seeking them needs. */
  void prefetch(boolean withIndexes) {
    if (withIndexes) {
      cursors.keySet().forEach(column -> whole(column, Kind.ROW_INDEX));
    }
    file.prefetch(
        opened.stream()
            .filter(range -> range.length() > 0)
            .distinct()
            .sorted(Comparator.comparingLong(Range::offset))
            .toList());
  }

  /** A column's entry for each row group, or none. */
  List<OrcProto.RowIndexEntry> index(int column) {
    return indexes.computeIfAbsent(
        column, id -> parse(id, Kind.ROW_INDEX, OrcProto.RowIndex::parseFrom).getEntryList());
  }

  /**
   * A column's bloom filter for each row group, or none. ORC's C++ writer hashed numbers wrongly.
   */
  List<OrcProto.BloomFilter> blooms(int column) {
    return !file.isByJavaWriter() || !has(column, Kind.BLOOM_FILTER_UTF8)
        ? List.of()
        : blooms.computeIfAbsent(column, this::readBlooms);
  }

  /** A query can do without filters that are too large for the heap. */
  private List<OrcProto.BloomFilter> readBlooms(int column) {
    try {
      return parse(column, Kind.BLOOM_FILTER_UTF8, OrcProto.BloomFilterIndex::parseFrom)
          .getBloomFilterList();
    } catch (SeracException e) {
      if (e.kind() != SeracException.Kind.UNSUPPORTED) {
        throw e;
      }
      return List.of();
    }
  }

  private <T> T parse(int column, Kind kind, Parser<T> parser) {
    Range range = ranges.getOrDefault(new StreamId(column, kind), new Range(0, 0));
    try {
      return parser.parse(file.stream(range.offset(), range.length()).content());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void seek(int rowGroup) throws IOException {
    for (Map.Entry<Integer, List<Cursor>> column : cursors.entrySet()) {
      PositionProvider positions = new PositionProviderImpl(index(column.getKey()).get(rowGroup));
      for (Cursor cursor : column.getValue()) {
        cursor.seek(positions);
      }
    }
  }
}

package dev.serac.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.error.SeracException;
import dev.serac.format.FileFormat;
import dev.serac.manifest.ContentFile.Content;
import dev.serac.manifest.ManifestEntry.Status;
import dev.serac.schema.StructType;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.ColumnValues;
import dev.serac.vector.IntColumn;
import dev.serac.vector.ListColumn;
import dev.serac.vector.LongColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A manifest's entries as they are stored, before inheritance. Checked once, and never changed. */
final class EntryColumns {
  private static final List<EntryField> REQUIRED =
      List.of(
          EntryField.STATUS,
          EntryField.PATH,
          EntryField.FORMAT,
          EntryField.RECORD_COUNT,
          EntryField.FILE_SIZE);
  private static final Status[] STATUSES = Status.values();
  private static final Content[] CONTENTS = Content.values();

  private final int size;
  private final StructType partitionType;

  /** Most fields are null throughout a manifest, and those have no column. */
  private final Map<EntryField, Column> columns = new EnumMap<>(EntryField.class);

  private final FileFormat[] formats;
  private final BitSet live = new BitSet();

  /** Takes over the decoded columns of a whole manifest. */
  EntryColumns(int size, StructType partitionType, Map<EntryField, Column> decoded) {
    this.size = size;
    this.partitionType = partitionType;
    for (EntryField field : REQUIRED) {
      if (nullCount(Objects.requireNonNull(decoded.get(field))) > 0) {
        throw SeracException.corrupt("an entry has no %s", field.field().name());
      }
    }
    decoded.forEach(
        (field, column) -> {
          if (field != EntryField.FORMAT && (size == 0 || nullCount(column) < size)) {
            column.trim();
            columns.put(field, column);
          }
        });
    formats = parseFormats((BytesColumn) Objects.requireNonNull(decoded.get(EntryField.FORMAT)));
    checkCodes(EntryField.STATUS, STATUSES.length);
    checkCodes(EntryField.CONTENT, CONTENTS.length);
    for (int row = 0; row < size; row++) {
      live.set(row, status(row) != Status.DELETED);
    }
  }

  private static int nullCount(Column column) {
    int count = 0;
    for (int row = 0; column.mayHaveNulls() && row < column.size(); row++) {
      count += column.isNull(row) ? 1 : 0;
    }
    return count;
  }

  private static FileFormat[] parseFormats(BytesColumn names) {
    FileFormat[] parsed = new FileFormat[names.size()];
    byte[] data = names.data();
    for (int row = 0; row < parsed.length; row++) {
      int start = names.start(row);
      int length = names.length(row);
      boolean repeats =
          row > 0
              && length == names.length(0)
              && Arrays.equals(
                  data, start, start + length, data, names.start(0), names.start(0) + length);
      parsed[row] = repeats ? parsed[0] : FileFormat.parse(new String(data, start, length, UTF_8));
    }
    return parsed;
  }

  private void checkCodes(EntryField field, int limit) {
    if (columns.get(field) instanceof IntColumn codes) {
      for (int row = 0; row < size; row++) {
        int code = codes.values()[row];
        if (!codes.isNull(row) && (code < 0 || code >= limit)) {
          throw SeracException.corrupt("an entry's %s is %d", field.field().name(), code);
        }
      }
    }
  }

  int size() {
    return size;
  }

  StructType partitionType() {
    return partitionType;
  }

  BitSet live() {
    return (BitSet) live.clone();
  }

  Status status(int row) {
    return STATUSES[(int) number(EntryField.STATUS, row, 0)];
  }

  /** Version 1 has only data files, and no such field. */
  Content content(int row) {
    return CONTENTS[(int) number(EntryField.CONTENT, row, 0)];
  }

  FileFormat format(int row) {
    return formats[row];
  }

  /** A field's column, or null if the field is null in every row. */
  @Nullable Column column(EntryField field) {
    return columns.get(field);
  }

  boolean isNull(EntryField field, int row) {
    Column column = columns.get(field);
    return column == null || column.isNull(row);
  }

  long number(EntryField field, int row, long ifNull) {
    Column column = columns.get(field);
    if (column == null || column.isNull(row)) {
      return ifNull;
    }
    return numberAt(column, row);
  }

  private static long numberAt(Column column, int row) {
    return column instanceof IntColumn ints
        ? ints.values()[row]
        : ((LongColumn) column).values()[row];
  }

  @Nullable String text(EntryField field, int row) {
    return columns.get(field) instanceof BytesColumn texts && !texts.isNull(row)
        ? new String(texts.data(), texts.start(row), texts.length(row), UTF_8)
        : null;
  }

  @Nullable Object value(EntryField field, int row) {
    Column column = columns.get(field);
    return column == null
        ? null
        : ColumnValues.get(
            column, field == EntryField.PARTITION ? partitionType : field.field().type(), row);
  }

  /** A list of numbers, empty where it is null. */
  List<Long> numbers(EntryField field, int row) {
    if (!(columns.get(field) instanceof ListColumn lists) || lists.isNull(row)) {
      return List.of();
    }
    List<Long> numbers = new ArrayList<>(lists.lengths()[row]);
    for (int i = 0; i < lists.lengths()[row]; i++) {
      numbers.add(numberAt(lists.elements(), lists.starts()[row] + i));
    }
    return List.copyOf(numbers);
  }

  long retainedBytes() {
    return (long) Integer.BYTES * size
        + columns.values().stream().mapToLong(Column::retainedBytes).sum();
  }
}

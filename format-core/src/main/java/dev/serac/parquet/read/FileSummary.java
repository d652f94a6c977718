package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import dev.serac.filter.Bounds;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsMode;
import dev.serac.format.MetricsModes;
import dev.serac.format.ValueStats;
import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.ListType;
import dev.serac.schema.MapType;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.storage.InputFile;
import dev.serac.vector.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.apache.parquet.format.ColumnMetaData;

/** What the footer of an existing file says, for bringing the file into a table. */
public final class FileSummary {
  private final Footer footer;

  /** Reads the footer. The file is not used afterwards, and is the caller's to close. */
  public FileSummary(InputFile file) {
    try {
      footer = Footer.read(file);
    } catch (RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
  }

  /** The names of the columns, with any ids of their own, which a name mapping cannot override. */
  public NameMapping columns() {
    return names(footer.root());
  }

  private static NameMapping names(FileField group) {
    List<NameMapping.Entry> entries = new ArrayList<>();
    for (FileField part : group.parts()) {
      String name = FieldIds.nameOf(group, entries.size());
      entries.add(new NameMapping.Entry(part.id(), List.of(name), names(part)));
    }
    return new NameMapping(entries);
  }

  /** The columns, with their own ids or, where they have none, ids above all of those. */
  public StructType schema() {
    int[] last = {footer.metadata().schema.stream().mapToInt(e -> e.field_id).max().orElse(0)};
    try {
      return (StructType)
          typeOf(
              footer.root(),
              field -> field.element().isSetField_id() ? field.element().field_id : ++last[0]);
    } catch (RuntimeException e) {
      throw SeracException.inFile(footer.file().path(), e);
    }
  }

  /** The Iceberg fields that hold a group's parts. Siblings get ids before their children. */
  static List<Field> fieldsOf(FileField group, ToIntFunction<FileField> ids) {
    List<FileField> parts = group.parts();
    int[] partIds = parts.stream().mapToInt(ids).toArray();
    List<Field> fields = new ArrayList<>();
    for (FileField part : parts) {
      int i = fields.size();
      fields.add(
          Field.of(partIds[i], FieldIds.nameOf(group, i), typeOf(part, ids), !part.optional()));
    }
    return fields;
  }

  private static Type typeOf(FileField stored, ToIntFunction<FileField> ids) {
    if (stored.isVariant()) {
      return Primitive.VARIANT;
    }
    List<Field> fields = fieldsOf(stored, ids);
    return switch (stored.shape()) {
      case STRUCT -> new StructType(fields);
      case LIST -> new ListType(fields.get(0));
      case MAP -> new MapType(fields.get(0).withRequired(true), fields.get(1));
      case PRIMITIVE -> primitive(stored);
    };
  }

  private static Type primitive(FileField stored) {
    Type natural = StoredType.of(stored.element()).natural();
    if (natural == null) {
      throw SeracException.unsupported(
          "its column %s has a Parquet type that Iceberg lacks, such as float16 or interval. Rewrite the file with that column cast or left out.",
          stored.name());
    }
    return natural;
  }

  /**
   * The statistics for a table's manifest. A column of another type than the table's is refused.
   */
  public FileMetrics metrics(Schema schema, NameMapping mapping, MetricsModes modes) {
    try {
      List<Footer.Group> groups = footer.groups();
      FieldIds ids = new FieldIds(footer.root(), mapping, Set.of());
      Map<Integer, ColumnMetrics> columns = new TreeMap<>();
      for (FieldPath path : schema.paths()) {
        Field field = path.field();
        FileField stored = ids.find(field.id());
        if (stored == null || stored.isAlwaysNull() || !field.type().isOrdered()) {
          continue;
        }
        Leaf leaf = new Leaf(stored, field.type(), footer.calendar());
        MetricsMode mode = modes.forField(field.id());
        if (mode.counts() && !path.isRepeated()) {
          columns.put(field.id(), metricsOf(leaf, groups, mode));
        }
      }
      return new FileMetrics(
          groups.stream().mapToLong(Footer.Group::rowCount).sum(),
          footer.file().length(),
          columns,
          groups.stream().map(Footer.Group::offset).sorted().toList());
    } catch (RuntimeException e) {
      throw SeracException.inFile(footer.file().path(), e);
    }
  }

  /** A row group that lacks a statistic leaves the file without it. */
  private ColumnMetrics metricsOf(Leaf leaf, List<Footer.Group> groups, MetricsMode mode) {
    Bounds bounds = new LeafStatistics(footer, leaf).ofChunks(groups);
    ValueStats stats = new ValueStats(leaf.type());
    long size = 0;
    boolean counted = true;
    boolean bounded = true;
    for (int i = 0; i < groups.size(); i++) {
      ColumnMetaData chunk = groups.get(i).chunk(leaf.field()).meta_data;
      long nulls = LeafStatistics.nullCount(leaf, chunk);
      size += chunk.total_compressed_size;
      counted &= nulls >= 0;
      stats.count(chunk.num_values, nulls);
      for (Column bound : List.of(bounds.lower(), bounds.upper())) {
        if (bound.isNull(i)) {
          bounded &= bounds.noValues()[i];
        } else {
          stats.cover(bound, new int[] {i}, 0, 1);
        }
      }
    }
    bounded &= stats.nanCount() == 0;
    ColumnMetrics known = stats.toMetrics(mode, size);
    return new ColumnMetrics(
        size,
        known.valueCount(),
        counted ? known.nullCount() : null,
        null,
        bounded ? known.lowerBound() : null,
        bounded ? known.upperBound() : null);
  }
}

package dev.serac.parquet.write;

import dev.serac.format.ColumnSettings;
import dev.serac.parquet.Codec;
import dev.serac.schema.Schema;
import dev.serac.settings.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.jspecify.annotations.Nullable;

/** The {@code write.parquet.*} properties. */
final class WriterOptions {
  private static final String PREFIX = "write.parquet.";

  /** Keeps a page or dictionary, with its overshoot, within an array. */
  private static final int MAX_PAGE_BYTES = 1 << 29;

  private enum PageVersion {
    V1,
    V2
  }

  /** How to size one column's bloom filter; {@code distinctValues} is 0 if it is to be counted. */
  record Bloom(double falsePositiveRate, long distinctValues, int maxBytes) {}

  final long rowGroupBytes;
  final int pageBytes;
  final int pageRows;
  final boolean version2;

  private final Settings settings;
  private final Schema schema;
  private final int dictionaryBytes;
  private final Map<Integer, Boolean> dictionaries;
  private final Map<Integer, Boolean> statistics;
  private final Map<Integer, Bloom> blooms = new HashMap<>();

  WriterOptions(Settings settings, Schema schema) {
    this.settings = settings;
    this.schema = schema;
    rowGroupBytes = settings.longAtLeast(1, PREFIX + "row-group-size-bytes", 128 << 20);
    pageBytes = pageSize("page-size-bytes", 1 << 20);
    dictionaryBytes = pageSize("dict-size-bytes", 2 << 20);
    pageRows = settings.intAtLeast(1, PREFIX + "page-row-limit", 20_000);
    version2 = settings.choice(PREFIX + "page-version", PageVersion.V1) == PageVersion.V2;
    dictionaries = byColumn("dict-encoding-enabled", key -> settings.flag(key, true));
    statistics = byColumn("stats-enabled", key -> settings.flag(key, true));
    readBlooms();
  }

  Codec newCodec() {
    // Tables from before zstd became the default have no codec property, and mean gzip.
    return Codec.forWriting(
        settings.text(PREFIX + "compression-codec", "gzip"),
        settings
            .parse(PREFIX + "compression-level", "a whole number", Integer::valueOf)
            .orElse(null));
  }

  /** The size at which a column's dictionary stops growing; 0 if it is to have none. */
  int dictionaryBytes(int fieldId) {
    return dictionaries.getOrDefault(fieldId, true) ? dictionaryBytes : 0;
  }

  boolean hasStatistics(int fieldId) {
    return statistics.getOrDefault(fieldId, true);
  }

  @Nullable Bloom bloom(int fieldId) {
    return blooms.get(fieldId);
  }

  private void readBlooms() {
    int maxBytes =
        settings.intAtLeast(
            BlockSplitBloomFilter.LOWER_BOUND_BYTES, PREFIX + "bloom-filter-max-bytes", 1 << 20);
    Map<Integer, Double> rates =
        byColumn(
            "bloom-filter-fpp",
            key ->
                settings.parse(key, "a number between 0 and 1", WriterOptions::rate).orElseThrow());
    Map<Integer, Long> counts =
        byColumn("bloom-filter-ndv", key -> settings.longAtLeast(1, key, 1));
    byColumn("bloom-filter-enabled", key -> settings.flag(key, false))
        .forEach(
            (id, enabled) -> {
              if (enabled) {
                double rate = rates.getOrDefault(id, BlockSplitBloomFilter.DEFAULT_FPP);
                blooms.put(id, new Bloom(rate, counts.getOrDefault(id, 0L), maxBytes));
              }
            });
  }

  private int pageSize(String name, int fallback) {
    return Math.min(MAX_PAGE_BYTES, settings.intAtLeast(1, PREFIX + name, fallback));
  }

  private <T> Map<Integer, T> byColumn(String name, Function<String, T> read) {
    Map<Integer, T> values = new HashMap<>();
    ColumnSettings.keys(settings, PREFIX + name + ".column.", schema)
        .forEach((id, key) -> values.put(id, read.apply(key)));
    return values;
  }

  private static double rate(String text) {
    double rate = Double.parseDouble(text);
    if (rate > 0 && rate < 1) {
      return rate;
    }
    throw new IllegalArgumentException(text);
  }
}

package dev.serac.format;

import dev.serac.partition.Bucket;
import dev.serac.partition.Plain;
import dev.serac.partition.SortOrder;
import dev.serac.schema.Field;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.Schema;
import dev.serac.schema.Type;
import dev.serac.settings.Settings;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The {@link MetricsMode} of each field, from {@code write.metadata.metrics.*}. */
public record MetricsModes(MetricsMode fallback, Map<Integer, MetricsMode> byFieldId)
    implements Serializable {
  /** Whole bounds for every field, as position delete files need. */
  public static final MetricsModes FULL = new MetricsModes(MetricsMode.FULL, Map.of());

  private static final String PREFIX = "write.metadata.metrics.";

  public MetricsModes {
    byFieldId = Map.copyOf(byFieldId);
  }

  public static MetricsModes of(Settings settings, Schema schema, SortOrder order) {
    Optional<MetricsMode> configured = parse(settings, PREFIX + "default");
    Map<Integer, MetricsMode> modes = new HashMap<>();
    if (configured.isEmpty()) {
      leaves(schema.struct())
          .filter(field -> !ReservedFields.isReserved(field.id()))
          .skip(settings.intAtLeast(0, PREFIX + "max-inferred-column-defaults", 100))
          .forEach(field -> modes.put(field.id(), MetricsMode.NONE));
    }
    MetricsMode fallback = configured.orElse(MetricsMode.DEFAULT);
    // Sorting by a column is pointless unless scans can prune by it.
    for (SortOrder.Key key : order.keys()) {
      if (!(key.transform() instanceof Bucket) && key.transform() != Plain.VOID) {
        modes.put(key.sourceId(), fallback.hasBounds() ? fallback : MetricsMode.DEFAULT);
      }
    }
    ColumnSettings.keys(settings, PREFIX + "column.", schema)
        .forEach((id, key) -> modes.put(id, parse(settings, key).orElseThrow()));
    return new MetricsModes(fallback, modes);
  }

  public MetricsMode forField(int fieldId) {
    return byFieldId.getOrDefault(fieldId, fallback);
  }

  /** The mode that a property names, if it is set. */
  public static Optional<MetricsMode> parse(Settings settings, String key) {
    return settings.parse(key, "none, counts, truncate(N) or full", MetricsMode::parse);
  }

  /** The fields that hold values: at each level, those before the ones nested deeper. */
  private static Stream<Field> leaves(Type type) {
    return Stream.concat(
        type.children().stream().filter(field -> !field.type().isNested()),
        type.children().stream().flatMap(field -> leaves(field.type())));
  }
}

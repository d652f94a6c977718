package dev.serac.spark.write;

import dev.serac.data.write.WriteSpec;
import dev.serac.format.FileFormat;
import dev.serac.partition.Bucket;
import dev.serac.partition.Plain;
import dev.serac.partition.SortOrder;
import dev.serac.partition.Transform;
import dev.serac.schema.FieldPath;
import dev.serac.schema.Schema;
import dev.serac.spark.convert.SparkSettings;
import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.convert.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.distributions.Distributions;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.types.StructType;

/**
 * How Spark is to spread and sort a write's rows.
 *
 * @param advisoryBytes the shuffled bytes that a task should get; 0 if there is no shuffle
 * @param clustered whether each task sees one partition after another
 * @param sortOrderId the order that the rows of each file are then in
 */
public record Arrangement(
    Distribution distribution,
    List<org.apache.spark.sql.connector.expressions.SortOrder> ordering,
    long advisoryBytes,
    boolean clustered,
    int sortOrderId) {
  public static final String MODE_PROPERTY = "write.distribution-mode";

  static final Arrangement NONE =
      new Arrangement(Distributions.unspecified(), List.of(), 0, false, SortOrder.UNSORTED.id());

  /** Aims at files of 128 MB, given how much smaller than shuffled rows they come out. */
  private static final long ADVISED_FILE_BYTES = 128 << 20;

  private enum Mode {
    NONE,
    HASH,
    RANGE
  }

  /**
   * Arranges rows of a Spark type by the write's partitions and the table's order.
   *
   * @param modeProperty the table property that holds the distribution mode
   */
  public static Arrangement of(
      WriteSpec write, StructType rowType, SparkSettings settings, String modeProperty) {
    if (!settings.option("use-table-distribution-and-ordering").flag(true)) {
      return NONE;
    }
    Keys partitions = Keys.of(partitionKeys(write), write.schema(), rowType);
    Keys order = Keys.of(write.tableOrder().keys(), write.schema(), rowType);
    var both =
        Stream.concat(partitions.inSpark().stream(), order.inSpark().stream()).distinct().toList();
    boolean sorted = !order.inSpark().isEmpty();
    Mode mode =
        settings
            .find("distribution-mode", WriteOptions.CONF + "distribution-mode", modeProperty)
            .findChoice(Mode.class)
            .orElse(sorted ? Mode.RANGE : Mode.HASH);
    Optional<Distribution> shuffle = Optional.empty();
    if (mode == Mode.RANGE && !both.isEmpty()) {
      shuffle =
          Optional.of(
              Distributions.ordered(
                  both.toArray(org.apache.spark.sql.connector.expressions.SortOrder[]::new)));
    } else if (mode == Mode.HASH && !partitions.inSpark().isEmpty()) {
      shuffle =
          Optional.of(
              Distributions.clustered(
                  partitions.inSpark().stream()
                      .map(key -> key.expression())
                      .toArray(Expression[]::new)));
    }
    boolean sorts =
        sorted || !settings.find("fanout-enabled", null, "write.spark.fanout.enabled").flag(true);
    return new Arrangement(
        shuffle.orElse(Distributions.unspecified()),
        sorts ? both : List.of(),
        shuffle.isPresent() ? advisoryBytes(write, settings) : 0,
        sorts && partitions.exact(),
        sorted && order.exact() ? write.tableOrder().id() : SortOrder.UNSORTED.id());
  }

  /** Whether Spark needs the catalog's functions to arrange the rows. */
  static boolean needsFunctions(WriteSpec write) {
    return Stream.concat(partitionKeys(write).stream(), write.tableOrder().keys().stream())
        .anyMatch(key -> !(key.transform() instanceof Plain));
  }

  private static List<SortOrder.Key> partitionKeys(WriteSpec write) {
    return write.spec().fields().stream()
        .map(field -> new SortOrder.Key(field.sourceIds(), field.transform(), false, true))
        .toList();
  }

  private static long advisoryBytes(WriteSpec write, SparkSettings settings) {
    return settings
        .find(
            "advisory-partition-size",
            WriteOptions.CONF + "advisory-partition-size",
            "write.spark.advisory-partition-size-bytes")
        .longAtLeast(1, ADVISED_FILE_BYTES * (write.format() == FileFormat.AVRO ? 2 : 4));
  }

  /** The keys that Spark can compute, and whether sorting by those is sorting by all. */
  private record Keys(
      List<org.apache.spark.sql.connector.expressions.SortOrder> inSpark, boolean exact) {
    static Keys of(List<SortOrder.Key> keys, Schema schema, StructType rowType) {
      Schema given = SparkTypes.fromSpark(rowType);
      List<org.apache.spark.sql.connector.expressions.SortOrder> inSpark = new ArrayList<>();
      boolean exact = true;
      for (SortOrder.Key key : keys) {
        if (key.transform() == Plain.VOID) {
          continue;
        }
        Optional<FieldPath> source = schema.find(key.sourceId());
        if (source.isEmpty() || key.transform() instanceof Transform.Unknown) {
          exact = false;
        } else if (given.find(source.get().names()).isPresent()) {
          // A column that the rows leave out is constant, and so is always in order.
          inSpark.add(SparkTransforms.toSpark(key, schema));
          exact &=
              !(key.transform() instanceof Bucket)
                  || SparkTransforms.isExactInSpark(key.transform(), source.get().field().type());
        }
      }
      return new Keys(inSpark, exact);
    }
  }
}

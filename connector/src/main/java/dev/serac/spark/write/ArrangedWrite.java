package dev.serac.spark.write;

import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;

/** A write of data files, for which Spark spreads and sorts the rows. */
public interface ArrangedWrite extends RequiresDistributionAndOrdering {
  Arrangement arrangement();

  @Override
  default Distribution requiredDistribution() {
    return arrangement().distribution();
  }

  /** Lets Spark split a partition that is too large for one task. */
  @Override
  default boolean distributionStrictlyRequired() {
    return false;
  }

  @Override
  default long advisoryPartitionSizeInBytes() {
    return arrangement().advisoryBytes();
  }

  @Override
  default SortOrder[] requiredOrdering() {
    return arrangement().ordering().toArray(SortOrder[]::new);
  }

  @Override
  default CustomMetric[] supportedCustomMetrics() {
    return WriteMetrics.supported();
  }
}

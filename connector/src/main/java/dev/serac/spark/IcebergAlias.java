package dev.serac.spark;

import org.apache.spark.util.Utils;

/**
 * {@code format("iceberg")}, unless Apache Iceberg is there: Spark refuses a name that two claim.
 */
public final class IcebergAlias extends SeracSource {
  private static final String APACHE_SOURCE = "org/apache/iceberg/spark/source/IcebergSource.class";

  @Override
  public String shortName() {
    boolean taken = Utils.getContextOrSparkClassLoader().getResource(APACHE_SOURCE) != null;
    return taken ? "serac-iceberg" : "iceberg";
  }
}

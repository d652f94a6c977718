package dev.serac.servers.cluster;

import java.util.List;

/** A driver in Java, under Kryo. */
class KryoClusterTest extends ClusterContract {
  @Override
  List<String> driver() {
    return List.of(
        "--conf",
        "spark.serializer=org.apache.spark.serializer.KryoSerializer",
        "--class",
        Driver.class.getName(),
        // The class is on the driver's class path, so there is no jar to name.
        "spark-internal");
  }
}

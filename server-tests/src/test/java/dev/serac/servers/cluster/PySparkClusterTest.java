package dev.serac.servers.cluster;

import java.util.List;

/** A driver in Python, under Java's serialization. */
class PySparkClusterTest extends ClusterContract {
  @Override
  List<String> driver() {
    return List.of(
        "--conf",
        "spark.serializer=org.apache.spark.serializer.JavaSerializer",
        System.getProperty("serac.root") + "/server-tests/src/test/python/driver.py");
  }
}

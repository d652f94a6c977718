"""PySpark's twin of dev.serac.servers.cluster.Driver, which describes the protocol."""

import socket
import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def run(statement):
    if not statement.startswith("STREAM "):
        return spark.sql(statement).collect()
    _, source, target, checkpoint = statement.split(" ")
    rows = spark.readStream.option("streaming-max-files-per-micro-batch", 2).table(source)
    writer = rows.writeStream.trigger(availableNow=True).option("checkpointLocation", checkpoint)
    writer.toTable(target).awaitTermination()
    return []


with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as test:
    for line in test.makefile():
        try:
            reply = ["OK"] + [",".join(map(str, row)) for row in run(line.strip())]
        except Exception as failure:
            reply = str(failure).splitlines()
        spark.sparkContext._jsc.sc().listenerBus().waitUntilEmpty(120_000)
        test.sendall(("\0".join(reply) + "\n").encode())

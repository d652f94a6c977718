"""Compares a table with two copies of a Parquet folder. Takes the folder and the table's name."""

import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
source = spark.read.parquet(sys.argv[1])
table = spark.table(sys.argv[2])
print(f"rows {table.count()}, missing {source.union(source).exceptAll(table).count()}")

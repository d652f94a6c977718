/** Translations between Spark's types, values, expressions and settings and Iceberg's. */
@NullMarked
package dev.serac.spark.convert;

import org.jspecify.annotations.NullMarked;

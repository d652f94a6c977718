/** Turns Spark's rows into batches. */
@NullMarked
package dev.serac.spark.write.rows;

import org.jspecify.annotations.NullMarked;

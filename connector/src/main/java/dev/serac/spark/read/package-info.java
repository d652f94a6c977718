/** Spark's scans: what is pushed down, how files become tasks, and the tasks' readers. */
@NullMarked
package dev.serac.spark.read;

import org.jspecify.annotations.NullMarked;

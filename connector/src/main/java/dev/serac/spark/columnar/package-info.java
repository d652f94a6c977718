/** Batches as Spark sees them: column vectors over Serac's own arrays. */
@NullMarked
package dev.serac.spark.columnar;

import org.jspecify.annotations.NullMarked;

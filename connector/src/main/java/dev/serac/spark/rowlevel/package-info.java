/**
 * DELETE, UPDATE and MERGE. Each runs as a Spark delta write, which yields new rows and the
 * positions of dead ones. Merge-on-read then records those positions, and copy-on-write copies
 * around them.
 */
@NullMarked
package dev.serac.spark.rowlevel;

import org.jspecify.annotations.NullMarked;

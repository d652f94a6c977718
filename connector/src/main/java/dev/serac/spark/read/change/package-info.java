/** Reads what commits changed: incremental batch reads, streams and the change feed. */
@NullMarked
package dev.serac.spark.read.change;

import org.jspecify.annotations.NullMarked;

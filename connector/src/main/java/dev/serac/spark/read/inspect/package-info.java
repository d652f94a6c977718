/** Scans of metadata tables, which executors read. */
@NullMarked
package dev.serac.spark.read.inspect;

import org.jspecify.annotations.NullMarked;

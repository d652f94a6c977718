/**
 * Appends and overwrites: how Spark arranges the rows, turns them into files, and commits those.
 */
@NullMarked
package dev.serac.spark.write;

import org.jspecify.annotations.NullMarked;

/**
 * Times Serac beside Apache Iceberg, Delta Lake and plain Parquet: the command line, and the JVM
 * that it starts for each engine.
 */
@NullMarked
package dev.serac.bench;

import org.jspecify.annotations.NullMarked;

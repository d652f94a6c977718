/**
 * Times Serac beside Apache Iceberg, Delta Lake and plain Parquet. {@link
 * dev.serac.bench.Workloads} lists what is timed, and {@link dev.serac.bench.Fixtures} the tables
 * it is timed on.
 */
@NullMarked
package dev.serac.bench;

import org.jspecify.annotations.NullMarked;

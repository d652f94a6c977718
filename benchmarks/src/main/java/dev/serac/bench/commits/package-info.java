/** Commits a second when eight JVMs append to one table, with Serac and with Apache Iceberg. */
@NullMarked
package dev.serac.bench.commits;

import org.jspecify.annotations.NullMarked;

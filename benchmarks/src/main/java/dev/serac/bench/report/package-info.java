/** Saved timings, and the tables and chart that are made of them. */
@NullMarked
package dev.serac.bench.report;

import org.jspecify.annotations.NullMarked;

/** What is timed. {@link dev.serac.bench.suite.Suite} lists the workloads. */
@NullMarked
package dev.serac.bench.suite;

import org.jspecify.annotations.NullMarked;

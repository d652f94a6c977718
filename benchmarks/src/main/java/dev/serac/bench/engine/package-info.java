/** The engines that are compared, and the sessions, source data and kept tables they run on. */
@NullMarked
package dev.serac.bench.engine;

import org.jspecify.annotations.NullMarked;

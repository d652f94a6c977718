/** Runs the largest plans, writes and deletes in a JVM with a small heap. */
@NullMarked
package dev.serac.bench.memory;

import org.jspecify.annotations.NullMarked;

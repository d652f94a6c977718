/** ORC files as batches, through orc-core's vectorized reader and writer. */
@NullMarked
package dev.serac.orc;

import org.jspecify.annotations.NullMarked;

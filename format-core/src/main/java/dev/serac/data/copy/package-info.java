/** Rewriting data files without turning their batches into rows. */
@NullMarked
package dev.serac.data.copy;

import org.jspecify.annotations.NullMarked;

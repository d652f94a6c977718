/** Sorts the rows of data files across workers, as batches and without losing any precision. */
@NullMarked
package dev.serac.data.sort;

import org.jspecify.annotations.NullMarked;

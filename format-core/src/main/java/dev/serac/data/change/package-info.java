/** Reads the rows that commits changed, and leaves out those that they only copied. */
@NullMarked
package dev.serac.data.change;

import org.jspecify.annotations.NullMarked;

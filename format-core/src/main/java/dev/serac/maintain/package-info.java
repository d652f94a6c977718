/** The upkeep of a table: moving through its history, rewriting its files and deleting old ones. */
@NullMarked
package dev.serac.maintain;

import org.jspecify.annotations.NullMarked;

/** Checks that a table's files and metadata agree, and says what upkeep it needs. */
@NullMarked
package dev.serac.maintain.check;

import org.jspecify.annotations.NullMarked;

/** Finds and deletes the files in a table's folder that it does not refer to. */
@NullMarked
package dev.serac.maintain.orphans;

import org.jspecify.annotations.NullMarked;

/** Stages a table's metadata as it must read after the table is copied to another place. */
@NullMarked
package dev.serac.maintain.paths;

import org.jspecify.annotations.NullMarked;

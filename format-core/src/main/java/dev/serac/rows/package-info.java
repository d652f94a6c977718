/** Appending and reading rows from plain Java, in this process. */
@NullMarked
package dev.serac.rows;

import org.jspecify.annotations.NullMarked;

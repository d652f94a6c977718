/** Finding tables by name, and swapping one version of a table's metadata for the next. */
@NullMarked
package dev.serac.catalog;

import org.jspecify.annotations.NullMarked;

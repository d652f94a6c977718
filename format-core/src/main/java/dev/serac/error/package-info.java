/** The one exception that Serac throws. */
@NullMarked
package dev.serac.error;

import org.jspecify.annotations.NullMarked;

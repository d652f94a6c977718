/** Transforms, and the partition specs and sort orders that are built from them. */
@NullMarked
package dev.serac.partition;

import org.jspecify.annotations.NullMarked;

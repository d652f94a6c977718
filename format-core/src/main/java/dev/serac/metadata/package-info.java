/**
 * A table's metadata file as an immutable value, and the changes that lead from one version of it
 * to the next.
 */
@NullMarked
package dev.serac.metadata;

import org.jspecify.annotations.NullMarked;

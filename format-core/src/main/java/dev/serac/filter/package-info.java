/**
 * Row conditions with SQL's semantics, and their evaluation on rows and on statistics.
 *
 * <p>Every comparison is a set of values that make it true, so there is one kind of leaf.
 */
@NullMarked
package dev.serac.filter;

import org.jspecify.annotations.NullMarked;

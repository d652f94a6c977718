/** Columns of primitive arrays: the one form that rows take in scans, writes and rewrites. */
@NullMarked
package dev.serac.vector;

import org.jspecify.annotations.NullMarked;

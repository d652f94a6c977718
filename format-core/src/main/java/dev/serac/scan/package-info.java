/** Planning: from a snapshot and a filter to files, their deletes, splits and tasks. */
@NullMarked
package dev.serac.scan;

import org.jspecify.annotations.NullMarked;

/** Compaction of data files and of position deletes. */
@NullMarked
package dev.serac.maintain.compact;

import org.jspecify.annotations.NullMarked;

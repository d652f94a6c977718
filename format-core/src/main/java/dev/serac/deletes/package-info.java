/** Which deletes apply to a data file, their forms in memory, and the Puffin format. */
@NullMarked
package dev.serac.deletes;

import org.jspecify.annotations.NullMarked;

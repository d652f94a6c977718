/**
 * Writer JVMs that commit to one table as fast as they can, and the record of what each was told.
 */
@NullMarked
package dev.serac.loopback.race;

import org.jspecify.annotations.NullMarked;

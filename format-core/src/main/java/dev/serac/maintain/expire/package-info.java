/** Removes old snapshots, and deletes the files that only they needed. */
@NullMarked
package dev.serac.maintain.expire;

import org.jspecify.annotations.NullMarked;

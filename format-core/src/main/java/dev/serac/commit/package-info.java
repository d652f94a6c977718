/**
 * Changing a table. An {@link dev.serac.commit.Operation} says what was read, added and removed;
 * the {@link dev.serac.commit.Committer} checks that against other commits, writes the snapshot and
 * swaps it in.
 */
@NullMarked
package dev.serac.commit;

import org.jspecify.annotations.NullMarked;

/**
 * Writes rows into data files: where they go, when they roll, and how they fan out to partitions.
 */
@NullMarked
package dev.serac.data.write;

import org.jspecify.annotations.NullMarked;

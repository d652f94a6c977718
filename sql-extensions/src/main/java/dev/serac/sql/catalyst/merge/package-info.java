/** MERGE in two steps: its source once, then the part of its target that the source can match. */
@NullMarked
package dev.serac.sql.catalyst.merge;

import org.jspecify.annotations.NullMarked;

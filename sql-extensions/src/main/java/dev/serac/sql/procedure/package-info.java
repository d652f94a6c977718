/** The procedures that CALL runs: their signatures, and their results as rows. */
@NullMarked
package dev.serac.sql.procedure;

import org.jspecify.annotations.NullMarked;

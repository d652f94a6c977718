/** The SQL shell behind {@code bin/serac-sql}. It is no part of the jar that users add to Spark. */
@NullMarked
package dev.serac.shell;

import org.jspecify.annotations.NullMarked;

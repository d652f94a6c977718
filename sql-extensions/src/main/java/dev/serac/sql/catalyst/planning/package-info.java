/** The rules that shape how a resolved statement runs: pushdown, tasks and shortcuts for writes. */
@NullMarked
package dev.serac.sql.catalyst.planning;

import org.jspecify.annotations.NullMarked;

/** Plans what changed between snapshots, for incremental reads, streams and the change feed. */
@NullMarked
package dev.serac.scan.change;

import org.jspecify.annotations.NullMarked;

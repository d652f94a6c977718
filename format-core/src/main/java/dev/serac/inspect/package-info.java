/** Metadata tables: a table's history, manifests, files and partitions as rows. */
@NullMarked
package dev.serac.inspect;

import org.jspecify.annotations.NullMarked;

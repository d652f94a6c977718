/** The parts of the Parquet reader: the footer, pruning, pages, decoders and nested fields. */
@NullMarked
package dev.serac.parquet.read;

import org.jspecify.annotations.NullMarked;

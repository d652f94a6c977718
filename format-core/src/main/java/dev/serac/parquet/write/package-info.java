/** Turns batches into Parquet's levels, pages, column chunks and footer. */
@NullMarked
package dev.serac.parquet.write;

import org.jspecify.annotations.NullMarked;

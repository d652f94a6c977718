/** Parquet files, read and written a batch at a time. */
@NullMarked
package dev.serac.parquet;

import org.jspecify.annotations.NullMarked;

/** What the Parquet, ORC and Avro readers and writers have in common. */
@NullMarked
package dev.serac.format;

import org.jspecify.annotations.NullMarked;

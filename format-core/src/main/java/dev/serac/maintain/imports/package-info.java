/** Bringing existing Parquet, ORC and Avro files into a table, without copying them. */
@NullMarked
package dev.serac.maintain.imports;

import org.jspecify.annotations.NullMarked;

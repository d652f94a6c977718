/** What a name stands for in Spark: a table at some version, a metadata table or a change feed. */
@NullMarked
package dev.serac.spark.table;

import org.jspecify.annotations.NullMarked;

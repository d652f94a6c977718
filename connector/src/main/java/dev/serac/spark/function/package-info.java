/**
 * The partition transforms as catalog functions, for queries, write distribution and
 * storage-partitioned joins.
 */
@NullMarked
package dev.serac.spark.function;

import org.jspecify.annotations.NullMarked;

/** Spark's CREATE TABLE and ALTER TABLE as table metadata, and that metadata as Spark shows it. */
@NullMarked
package dev.serac.spark.ddl;

import org.jspecify.annotations.NullMarked;

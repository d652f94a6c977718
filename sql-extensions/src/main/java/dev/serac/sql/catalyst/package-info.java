/**
 * Serac's use of Spark's private planner API. Here are the command node and the helpers that all
 * rules share.
 */
@NullMarked
package dev.serac.sql.catalyst;

import org.jspecify.annotations.NullMarked;

/**
 * The parser adapter, the command node and the rules: Serac's use of Spark's private planner API.
 */
@NullMarked
package dev.serac.sql.catalyst;

import org.jspecify.annotations.NullMarked;

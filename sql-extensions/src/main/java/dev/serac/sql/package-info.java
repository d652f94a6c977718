/** The entry point of the statements, procedures and planner rules that Spark lacks. */
@NullMarked
package dev.serac.sql;

import org.jspecify.annotations.NullMarked;

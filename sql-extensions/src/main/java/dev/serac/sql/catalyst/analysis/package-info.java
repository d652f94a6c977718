/** The parser adapter, and the rules that settle what a statement means: its names and columns. */
@NullMarked
package dev.serac.sql.catalyst.analysis;

import org.jspecify.annotations.NullMarked;

/** Reading SQL text with Spark's own lexer, so that comments, quotes and variables work alike. */
@NullMarked
package dev.serac.spark.convert.syntax;

import org.jspecify.annotations.NullMarked;

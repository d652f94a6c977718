/** The grammar of CALL and of the ALTER TABLE forms that Spark lacks: from text to statements. */
@NullMarked
package dev.serac.sql.parser;

import org.jspecify.annotations.NullMarked;

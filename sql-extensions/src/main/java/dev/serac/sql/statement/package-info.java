/** What each statement that Spark lacks does, apart from how it is spelled. */
@NullMarked
package dev.serac.sql.statement;

import org.jspecify.annotations.NullMarked;

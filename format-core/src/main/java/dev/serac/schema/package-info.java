/** Types, fields and schemas, how they evolve, and single values of each type. */
@NullMarked
package dev.serac.schema;

import org.jspecify.annotations.NullMarked;

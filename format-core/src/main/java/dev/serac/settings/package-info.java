/** Reading table properties, catalog properties and options, with one form of error. */
@NullMarked
package dev.serac.settings;

import org.jspecify.annotations.NullMarked;

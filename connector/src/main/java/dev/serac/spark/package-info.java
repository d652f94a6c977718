/** The catalogs and the data source through which Spark reaches everything else. */
@NullMarked
package dev.serac.spark;

import org.jspecify.annotations.NullMarked;

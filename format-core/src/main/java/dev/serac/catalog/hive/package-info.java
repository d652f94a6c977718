/** The Hive Metastore catalog, through the client that Spark ships. */
@NullMarked
package dev.serac.catalog.hive;

import org.jspecify.annotations.NullMarked;

/**
 * The JDBC catalog, on the same database tables as Apache Iceberg's, so that both can share one.
 */
@NullMarked
package dev.serac.catalog.jdbc;

import org.jspecify.annotations.NullMarked;

/** The catalog that is nothing but folders, in the layout of Apache Iceberg's Hadoop catalog. */
@NullMarked
package dev.serac.catalog.file;

import org.jspecify.annotations.NullMarked;

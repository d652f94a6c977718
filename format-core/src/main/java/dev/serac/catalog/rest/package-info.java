/** The Iceberg REST catalog protocol, with its authentication and vended credentials. */
@NullMarked
package dev.serac.catalog.rest;

import org.jspecify.annotations.NullMarked;

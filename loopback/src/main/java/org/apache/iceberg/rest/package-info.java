/**
 * The way into Apache Iceberg's reference REST server, which is visible only in its own package.
 */
@NullMarked
package org.apache.iceberg.rest;

import org.jspecify.annotations.NullMarked;

/** The AWS Glue Data Catalog, on the optional AWS SDK v2. */
@NullMarked
package dev.serac.catalog.glue;

import org.jspecify.annotations.NullMarked;

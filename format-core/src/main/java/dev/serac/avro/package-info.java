/** Avro files as batches: manifests and manifest lists as well as data and delete files. */
@NullMarked
package dev.serac.avro;

import org.jspecify.annotations.NullMarked;

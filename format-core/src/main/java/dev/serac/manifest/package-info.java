/** The files of a snapshot: manifest lists and manifests, read in columnar form and written. */
@NullMarked
package dev.serac.manifest;

import org.jspecify.annotations.NullMarked;

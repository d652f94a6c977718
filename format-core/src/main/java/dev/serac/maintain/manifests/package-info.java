/** Regroups a snapshot's entries into full manifests, by partition. */
@NullMarked
package dev.serac.maintain.manifests;

import org.jspecify.annotations.NullMarked;

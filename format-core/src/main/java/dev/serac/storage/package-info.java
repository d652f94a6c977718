/** Files on local disks and object stores. Paths are opaque strings. */
@NullMarked
package dev.serac.storage;

import org.jspecify.annotations.NullMarked;

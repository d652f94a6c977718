/** Reads the splits of a scan: any file format, with deletes applied and metadata columns added. */
@NullMarked
package dev.serac.data.read;

import org.jspecify.annotations.NullMarked;

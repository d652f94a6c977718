/**
 * ORC files as batches. orc-core writes them, and supplies the footers, codecs and run-length
 * decoders for reading. Its record reader is not used: on a damaged file it allocates whatever a
 * length claims, and loops for ever at the end of a stream.
 */
@NullMarked
package dev.serac.orc;

import org.jspecify.annotations.NullMarked;

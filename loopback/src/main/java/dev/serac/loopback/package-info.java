/** Servers that tests and benchmarks start on loopback, and a relay that watches their traffic. */
@NullMarked
package dev.serac.loopback;

import org.jspecify.annotations.NullMarked;

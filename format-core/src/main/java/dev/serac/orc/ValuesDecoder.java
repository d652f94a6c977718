package dev.serac.orc;

import java.io.IOException;

/** Fills the rows {@code from..to} of a column, which has its size and its nulls already. */
interface ValuesDecoder {
  /** A count from a file is acted on in steps of this size, so a false one takes no memory. */
  int STEP = 1 << 15;

  void decode(int from, int to) throws IOException;
}

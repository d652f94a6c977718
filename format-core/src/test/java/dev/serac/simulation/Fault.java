package dev.serac.simulation;

/** What can go wrong with a call to storage or to the catalog. */
enum Fault {
  FAILS_BEFORE,
  /** It takes effect, but the reply is lost. */
  FAILS_AFTER,
  /** It times out, and takes effect later. */
  LANDS_LATE,
  /** The caller dies, and with it everything that it would have done next. */
  CRASHES_BEFORE,
  CRASHES_AFTER,
  /** A proxy sends a swap twice, and passes on the refusal of the second. */
  RESENT
}

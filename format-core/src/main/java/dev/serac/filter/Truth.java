package dev.serac.filter;

import java.util.List;

/** SQL's three truth values, in the order that makes AND the minimum. */
public enum Truth implements Filter {
  FALSE,
  UNKNOWN,
  TRUE;

  @Override
  public Truth not() {
    return switch (this) {
      case FALSE -> TRUE;
      case UNKNOWN -> UNKNOWN;
      case TRUE -> FALSE;
    };
  }

  @Override
  public Truth complement() {
    return this == TRUE ? FALSE : TRUE;
  }

  @Override
  public List<Predicate> predicates() {
    return List.of();
  }
}

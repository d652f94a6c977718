package dev.serac.schema;

/** Byte strings of one length. */
public record FixedType(int length) implements Type {
  @Override
  public Kind kind() {
    return Kind.FIXED;
  }

  @Override
  public String toString() {
    return "fixed[" + length + "]";
  }
}

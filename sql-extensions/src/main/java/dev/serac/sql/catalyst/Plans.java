package dev.serac.sql.catalyst;

import java.util.List;
import java.util.function.UnaryOperator;
import scala.PartialFunction;
import scala.collection.JavaConverters;
import scala.collection.Seq;
import scala.runtime.AbstractPartialFunction;

/** Java forms of the Scala constructs that rules are made of. */
final class Plans {
  private Plans() {}

  /** A rewrite for Spark's tree transforms. To leave a node alone, return it. */
  static <T> PartialFunction<T, T> rewrite(UnaryOperator<T> function) {
    return new AbstractPartialFunction<>() {
      @Override
      public boolean isDefinedAt(T node) {
        return true;
      }

      @Override
      public T apply(T node) {
        return function.apply(node);
      }
    };
  }

  static <T> Seq<T> seq(List<? extends T> values) {
    return JavaConverters.asScalaBuffer(List.<T>copyOf(values)).toList();
  }

  static <T> List<T> list(Seq<T> values) {
    return JavaConverters.seqAsJavaList(values);
  }
}

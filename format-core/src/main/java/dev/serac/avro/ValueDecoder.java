package dev.serac.avro;

import java.util.List;

/** Consumes one Avro value, appending it to a column or skipping it. */
interface ValueDecoder {
  void decode(BlockInput in);

  static ValueDecoder sequence(List<ValueDecoder> steps) {
    ValueDecoder[] array = steps.toArray(ValueDecoder[]::new);
    return in -> {
      for (ValueDecoder step : array) {
        step.decode(in);
      }
    };
  }

  static ValueDecoder union(List<ValueDecoder> branches) {
    ValueDecoder[] array = branches.toArray(ValueDecoder[]::new);
    return in -> array[in.readIndex(array.length)].decode(in);
  }
}

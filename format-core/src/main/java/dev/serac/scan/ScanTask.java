package dev.serac.scan;

import java.io.Serializable;
import java.util.List;

/** The splits that one core reads, in order. */
public record ScanTask(List<Split> splits) implements Serializable {
  public ScanTask {
    splits = List.copyOf(splits);
  }
}

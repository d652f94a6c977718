package dev.serac.spark.rowlevel;

import dev.serac.deletes.Positions;
import dev.serac.scan.ScanFile;
import dev.serac.storage.Handoff;
import dev.serac.storage.Storage;
import java.io.Serializable;
import java.util.List;

/** A data file that loses rows, with the positions that each task found in it. */
record TouchedFile(ScanFile source, List<Handoff> parts) implements Serializable {

  String path() {
    return source.file().path();
  }

  Positions dead(Storage storage) {
    Positions dead = new Positions();
    parts.forEach(part -> dead.addAll(Positions.fromBlob(part.read(storage))));
    return dead;
  }

  /** Whether the file certainly has no row left, so that it can go without being read. */
  boolean isEmptiedBy(Positions dead) {
    return source.liveRows().orElse(source.file().recordCount()) == dead.count();
  }
}

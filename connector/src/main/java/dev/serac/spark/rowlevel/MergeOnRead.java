package dev.serac.spark.rowlevel;

import dev.serac.data.copy.Copier;
import dev.serac.data.write.DeleteWriter;
import dev.serac.deletes.Positions;
import dev.serac.manifest.ContentFile;
import dev.serac.scan.Shares;
import dev.serac.spark.job.FileJobs;
import dev.serac.storage.Handoff;
import java.util.ArrayList;
import java.util.List;

/** Records dead positions in delete files, and leaves the data files as they are. */
record MergeOnRead(DeleteWriter writer, Copier copier) implements Removal {
  /** The weight of the files whose deletes one step writes. */
  private static final long STEP_BYTES = 2 << 20;

  @Override
  public FileChanges apply(FileJobs jobs, List<TouchedFile> touched, List<ContentFile> newFiles) {
    List<List<TouchedFile>> steps = Shares.deal(touched, this::weight, STEP_BYTES);
    long total = touched.stream().mapToLong(this::weight).sum();
    List<FileChanges> parts =
        new ArrayList<>(jobs.run(total, steps, this::write, FileChanges::added));
    parts.add(new FileChanges(SmallFiles.join(jobs, copier, newFiles), List.of(), List.of(), 0));
    return FileChanges.sum(parts);
  }

  /** Vectors share a file, whereas version 2 makes one for each data file. */
  private long weight(TouchedFile file) {
    long overhead = writer.formatVersion() >= 3 ? 4 << 10 : 128 << 10;
    long earlier =
        file.source().deletes().stream()
            .filter(delete -> delete.file().onlyDataFile() != null)
            .mapToLong(delete -> delete.file().contentSizeInBytes())
            .sum();
    return overhead + earlier + file.parts().stream().mapToLong(Handoff::length).sum();
  }

  private FileChanges write(List<TouchedFile> files) {
    List<DeleteWriter.Target> targets = new ArrayList<>();
    List<ContentFile> removed = new ArrayList<>();
    long rowsRemoved = 0;
    for (TouchedFile file : files) {
      Positions dead = file.dead(writer.write().storage());
      rowsRemoved += dead.count();
      if (file.isEmptiedBy(dead)) {
        removed.add(file.source().file());
      } else {
        targets.add(new DeleteWriter.Target(file.source(), dead));
      }
    }
    DeleteWriter.Result result = writer.write(targets);
    removed.addAll(result.replaced());
    return new FileChanges(
        result.added(),
        removed,
        targets.stream().map(target -> target.source().file().path()).toList(),
        rowsRemoved);
  }
}

package dev.serac.inspect;

import dev.serac.filter.Truth;
import dev.serac.manifest.EntryField;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.Manifests;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.StructType;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A row for each live file of some manifests or, as "entries", for each entry. */
record FilesTable(EntryRows rows, boolean allSnapshots, Predicate<ManifestFile> chosen)
    implements Definition {
  static FilesTable files(TableMetadata table, boolean all, Predicate<ManifestFile> chosen) {
    return new FilesTable(
        EntryRows.of(table, false), all, chosen.and(ManifestFile::mayHaveLiveFiles));
  }

  static FilesTable entries(TableMetadata table, boolean all) {
    return new FilesTable(EntryRows.of(table, true), all, manifest -> true);
  }

  @Override
  public StructType type() {
    return rows.type();
  }

  @Override
  public List<RowSource> sources(Inspection request) {
    Manifests manifests = request.manifests();
    Set<Integer> used = request.usedFieldIds();
    boolean allStatistics =
        Arrays.stream(EntryField.values())
            .anyMatch(field -> field.isStatistic() && used.contains(field.field().id()));
    Set<Integer> statistics = rows.metrics().sourcesOf(used);
    EntryRows shape = rows;
    return rows
        .partition()
        .prune(request.listed(allSnapshots).stream().filter(chosen).toList(), request)
        .stream()
        .map(
            file ->
                RowSource.ofRows(
                    file.length(),
                    () ->
                        shape.in(
                            allStatistics
                                ? manifests.readWhole(file)
                                : manifests.read(file, Truth.TRUE, statistics))))
        .toList();
  }
}

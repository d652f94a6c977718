package dev.serac.maintain.imports;

import dev.serac.catalog.Table;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.error.SeracException;
import dev.serac.format.MetricsModes;
import dev.serac.maintain.Place;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Changes;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.PartitionField;
import dev.serac.partition.Plain;
import dev.serac.scan.Scan;
import dev.serac.scan.Shares;
import dev.serac.schema.NameMapping;
import dev.serac.schema.SchemaJson;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/**
 * Appends existing files to a table in one commit, together with the name mapping that they need.
 *
 * @param workers the workers for reading a number of bytes
 * @param skipMissing whether a file that has gone since it was listed is left out
 */
public record FileImport(Table table, LongFunction<Workers> workers, boolean skipMissing) {
  /** About what it costs to read one footer. */
  private static final long FOOTER_BYTES = 8 << 10;

  private static final int FILES_PER_STEP = 32;

  /** Refuses files that the table already has, however their paths are spelled. */
  public void refuseDuplicates(List<ForeignFile> files) {
    TableMetadata metadata = table.metadata();
    Map<String, List<Place>> live =
        Scan.of(metadata, table.storage(), metadata.currentSnapshot().orElse(null))
            .plan()
            .files()
            .stream()
            .map(found -> Place.of(found.file().path()))
            .collect(Collectors.groupingBy(Place::path));
    for (ForeignFile file : files) {
      Place place = Place.of(file.path());
      if (live.getOrDefault(place.path(), List.of()).stream().anyMatch(place::mayContain)) {
        throw SeracException.invalid(
            "%s already has the file %s, whose rows would appear twice. Narrow the import with partition_filter.",
            table, file.path());
      }
    }
  }

  /**
   * Returns the files that were added.
   *
   * @param steps how many pieces to divide the work into, or 0 to choose by the number of files
   */
  public List<ContentFile> run(List<ForeignFile> files, int steps) {
    TableMetadata metadata = table.metadata();
    NameMapping mapping = metadata.nameMapping().following(metadata.schema().struct());
    Inspector inspector =
        new Inspector(
            table.storage(),
            metadata.schema(),
            mapping,
            MetricsModes.of(metadata.settings(), metadata.schema(), metadata.sortOrder()),
            metadata.spec().fields().stream()
                .filter(field -> field.transform() == Plain.IDENTITY)
                .map(PartitionField::sourceId)
                .collect(Collectors.toSet()),
            skipMissing);
    List<ContentFile> added = new ArrayList<>();
    for (Inspector.Findings findings :
        workers.apply(files.size() * FOOTER_BYTES).map(divide(files, steps), inspector::inspect)) {
      added.addAll(findings.files());
      for (NameMapping columns : findings.columns()) {
        mapping = Spellings.adopt(mapping, columns);
      }
    }
    Map<String, String> property =
        Map.of(TableMetadata.NAME_MAPPING, SchemaJson.toJson(mapping).toString());
    Committer.commit(
        table.stage(Changes.properties(metadata, property, Set.of())),
        Operation.append(added).build());
    return added;
  }

  private static List<List<ForeignFile>> divide(List<ForeignFile> files, int steps) {
    int size = steps == 0 ? FILES_PER_STEP : (files.size() - 1) / steps + 1;
    return Shares.deal(files, file -> 1, size);
  }
}

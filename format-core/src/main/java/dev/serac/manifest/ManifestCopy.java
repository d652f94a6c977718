package dev.serac.manifest;

import dev.serac.avro.AvroReader;
import dev.serac.format.ReadRequest;
import dev.serac.metadata.TableMetadata;
import dev.serac.schema.StructType;
import dev.serac.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Copies a manifest entry for entry. The copy keeps the original's header and takes the least
 * format version that loses nothing, so that its length does not change as the table evolves.
 */
public final class ManifestCopy {
  private ManifestCopy() {}

  public static byte[] of(
      TableMetadata table, Storage storage, ManifestFile file, UnaryOperator<ManifestEntry> edit) {
    // Row ids that are inherited must stay so, since each snapshot's list may give other ones.
    List<ManifestEntry> entries =
        Manifests.of(table, storage).entries(file.committed(file.sequenceNumber(), null));
    Map<String, String> header =
        new HashMap<>(OpenManifest.header(table, file.specId(), file.holdsDeletes()));
    try (AvroReader original =
        AvroReader.open(
            ManifestCache.open(storage, file.path(), file.length()),
            ReadRequest.of(StructType.of()))) {
      header.replaceAll(original.header()::getOrDefault);
    }
    int version = version(file, entries);
    header.put("format-version", String.valueOf(version));
    OpenManifest copy = new OpenManifest(table, file.specId(), version, header, file.path());
    entries.forEach(entry -> copy.add(edit.apply(entry)));
    return copy.toBytes();
  }

  private static int version(ManifestFile file, List<ManifestEntry> entries) {
    if (entries.stream()
        .map(ManifestEntry::file)
        .anyMatch(each -> each.blob() != null || each.firstRowId() != null)) {
      return 3;
    }
    return file.holdsDeletes() || file.sequenceNumber() > 0 ? 2 : 1;
  }
}

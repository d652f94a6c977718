package dev.serac.maintain.check;

import dev.serac.maintain.check.Finding.Kind;
import dev.serac.manifest.ManifestEntry;
import dev.serac.manifest.ManifestFile;
import dev.serac.manifest.ManifestFile.Count;
import dev.serac.manifest.ManifestFile.FieldSummary;
import dev.serac.manifest.Manifests;
import dev.serac.partition.PartitionField;
import dev.serac.partition.Transform;
import dev.serac.schema.Type;
import java.util.ArrayList;
import java.util.List;

/** Compares what a manifest list says of a manifest with its entries, since readers skip by it. */
final class ManifestCheck {
  private ManifestCheck() {}

  static List<Finding> run(Manifests manifests, ManifestFile listed) {
    ManifestFile actual = manifests.recounted(listed);
    List<Finding> findings = new ArrayList<>();
    if (!agree(listed.added(), actual.added())
        || !agree(listed.existing(), actual.existing())
        || !agree(listed.deleted(), actual.deleted())) {
      findings.add(
          Finding.damage(
              Kind.WRONG_MANIFEST_SUMMARY,
              listed.path(),
              "Its added, existing and deleted entries are %s, but %s are listed.",
              List.of(actual.added(), actual.existing(), actual.deleted()),
              List.of(listed.added(), listed.existing(), listed.deleted())));
    }
    for (int i = 0; i < Math.min(listed.partitions().size(), actual.partitions().size()); i++) {
      PartitionField field = manifests.spec(listed).fields().get(i);
      Type type = manifests.partitionType(listed).fields().get(i).type();
      if (!(field.transform() instanceof Transform.Unknown)
          && !covers(type, listed.partitions().get(i), actual.partitions().get(i))) {
        findings.add(
            Finding.damage(
                Kind.WRONG_MANIFEST_SUMMARY,
                listed.path(),
                "Its summary of %s leaves values out.",
                field.name()));
      }
    }
    for (ManifestEntry entry : manifests.read(listed).entries()) {
      long number = entry.dataSequenceNumber();
      if (entry.isLive()
          && (number < listed.minSequenceNumber() || number > listed.sequenceNumber())) {
        findings.add(
            Finding.damage(
                Kind.WRONG_SEQUENCE_NUMBER,
                entry.file().path(),
                "Its sequence number is %d, but its manifest's run from %d to %d.",
                number,
                listed.minSequenceNumber(),
                listed.sequenceNumber()));
      }
    }
    return findings;
  }

  private static boolean agree(Count listed, Count actual) {
    return (listed.files() == null || listed.knownFiles() == actual.knownFiles())
        && (listed.rows() == null || listed.knownRows() == actual.knownRows());
  }

  private static boolean covers(Type type, FieldSummary listed, FieldSummary actual) {
    return (listed.containsNull() || !actual.containsNull())
        && !(Boolean.FALSE.equals(listed.containsNaN())
            && Boolean.TRUE.equals(actual.containsNaN()))
        && ContentCheck.inOrder(type, listed.lowerBound(), actual.lowerBound())
        && ContentCheck.inOrder(type, actual.upperBound(), listed.upperBound());
  }
}

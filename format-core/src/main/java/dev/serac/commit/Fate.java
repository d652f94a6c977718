package dev.serac.commit;

import dev.serac.catalog.MetadataFiles;
import dev.serac.catalog.Proposal;
import dev.serac.catalog.Table;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import java.util.List;
import java.util.Optional;

/** What a table's history proves about a proposal whose catalog did not confirm it. */
enum Fate {
  LANDED,
  /** It has not landed, and never will. */
  RULED_OUT,
  /** It may still be on its way, or have landed without leaving a trace. */
  OPEN;

  static Fate of(Proposal proposal, Table latest) {
    TableMetadata base = proposal.base();
    TableMetadata now = latest.metadata();
    if (base == null || showsIn(now, proposal)) {
      return LANDED;
    }
    Fate ifAbsent = latest.catalog().rulesOut(proposal, now) ? RULED_OUT : OPEN;
    if (proposal.isBuiltOn(now) || lacksSequenceNumber(proposal, now)) {
      return ifAbsent;
    }
    // It may have landed and been undone since, as when its snapshot has expired.
    Optional<List<TableMetadata>> between = MetadataFiles.between(base, latest);
    if (between.isEmpty() || (!between.get().isEmpty() && isForgotten(base, latest))) {
      return OPEN;
    }
    return between.get().stream().anyMatch(version -> showsIn(version, proposal))
        ? LANDED
        : ifAbsent;
  }

  private static boolean showsIn(TableMetadata version, Proposal proposal) {
    return proposal
        .snapshot()
        .map(added -> version.snapshot(added.id()).isPresent())
        .orElseGet(() -> version.reflects(proposal.changes()));
  }

  /** Whether the number that its snapshot would have used up is unused, or another's. */
  private static boolean lacksSequenceNumber(Proposal proposal, TableMetadata now) {
    long number = proposal.snapshot().map(Snapshot::sequenceNumber).orElse(0L);
    return number > now.lastSequenceNumber()
        || (number > 0
            && now.snapshots().stream().anyMatch(other -> other.sequenceNumber() == number));
  }

  /** Files that have left the log may be pruned, and their names taken by late requests. */
  private static boolean isForgotten(TableMetadata base, Table table) {
    return table.refresh().metadata().filesAfter(base).isEmpty();
  }
}

package dev.serac.simulation;

import dev.serac.catalog.Table;
import dev.serac.commit.Marker;
import dev.serac.commit.Operation;
import dev.serac.commit.Overlap;
import dev.serac.commit.Read;
import dev.serac.data.copy.Copier;
import dev.serac.data.write.WriteSpec;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableDefinition;
import dev.serac.partition.PartitionField;
import dev.serac.partition.Plain;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Statements that add rows or replace whole partitions. */
final class Writes {
  private Writes() {}

  static void append(Session session) {
    append(
        session,
        builder ->
            builder.branch(
                session.metadata().snapshots().isEmpty() ? Ref.MAIN : session.anyBranch()));
  }

  /** Over REST, only a sequence number shows that the marker was set and main rolled back again. */
  static void appendOnce(Session session) {
    if (session.world().setup.catalog() != Service.Kind.REST
        || session.metadata().formatVersion() > 1) {
      append(session, builder -> builder.marker(new Marker("job", session.dice().below(3))));
    }
  }

  static void stage(Session session) {
    if (session.dice().oneIn(3)) {
      overwritePartitions(session, builder -> builder.stageOnly(true));
    } else {
      append(session, builder -> builder.stageOnly(true));
    }
  }

  private static void append(Session session, UnaryOperator<Operation.Builder> options) {
    List<Row> fresh = session.newRows(session.anyPartition());
    session.commit(
        options.apply(Operation.append(session.files().write(fresh))), rows -> rows.addAll(fresh));
  }

  /** Without new rows, this is a DELETE by metadata alone. */
  static void overwrite(Session session) {
    long p = session.anyPartition();
    List<Row> fresh = session.dice().oneIn(2) ? List.of() : session.newRows(p);
    commitOverwrite(
        session,
        Operation.overwrite(session.inPartition(p), session.files().write(fresh))
            .branch(session.anyBranch()),
        replacing(row -> row.p() == p, fresh));
  }

  static void overwritePartitions(Session session) {
    overwritePartitions(session, builder -> builder.branch(session.anyBranch()));
  }

  private static void overwritePartitions(
      Session session, UnaryOperator<Operation.Builder> options) {
    List<Row> fresh = session.newRows(session.anyPartition());
    List<Integer> sources =
        session.metadata().spec().fields().stream()
            .filter(field -> field.transform() != Plain.VOID)
            .map(PartitionField::sourceId)
            .toList();
    commitOverwrite(
        session,
        options.apply(Operation.replacePartitions(session.files().write(fresh))),
        replacing(
            row ->
                fresh.stream()
                    .anyMatch(one -> sources.stream().allMatch(id -> one.get(id) == row.get(id))),
            fresh));
  }

  /** At snapshot isolation it may erase rows that it never saw, but not revive deleted ones. */
  static void overwriteFromSelf(Session session) {
    long p = session.anyPartition();
    Filter filter = session.inPartition(p);
    Snapshot head = session.head(Ref.MAIN);
    Read read = Read.of(head, filter, session.anyIsolation());
    List<Row> seen =
        session.files().rows(session.files().plan(head, filter)).stream()
            .filter(row -> row.p() == p)
            .toList();
    List<Row> fresh = seen.stream().map(row -> row.updated(p)).toList();
    commitOverwrite(
        session,
        Operation.overwrite(filter, session.files().write(fresh)).read(read),
        rows -> {
          RowChanges.checkIsolation(read, seen, rows.stream().filter(row -> row.p() == p).toList());
          replacing(row -> row.p() == p, fresh).accept(rows);
        });
  }

  /** The rest of a file that is covered only in part is copied, as the connector does. */
  private static void commitOverwrite(
      Session session, Operation.Builder operation, Intent.Meaning meaning) {
    Table table = session.table();
    Operation plain = operation.build();
    Overlap overlap = Overlap.of(table, plain);
    Copier copier = Copier.of(table.metadata(), WriteSpec.of(table.metadata(), table.storage()));
    for (ScanFile file : overlap.files()) {
      operation
          .remove(List.of(file.file()))
          .add(copier.copyExcept(Split.whole(file), overlap.replaced()).files());
      if (plain.read() == null) {
        operation.read(Read.of(overlap.snapshot(), Truth.FALSE, Read.Isolation.SNAPSHOT));
      }
    }
    session.commit(operation, meaning);
  }

  static void replaceTable(Session session) {
    Table staged =
        session
            .table()
            .stageReplace(
                TableDefinition.of(session.metadata().schema()).partitionedBy(Plain.IDENTITY, "p"));
    List<Row> fresh = session.newRows(session.anyPartition());
    session.commit(
        staged,
        Operation.append(RowFiles.of(staged).write(fresh)).build(),
        rows -> rows.addAll(fresh));
  }

  static Intent.Meaning replacing(Predicate<Row> old, List<Row> fresh) {
    return rows -> {
      rows.removeIf(old);
      rows.addAll(fresh);
    };
  }
}

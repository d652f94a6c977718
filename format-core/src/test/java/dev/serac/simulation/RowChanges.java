package dev.serac.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.commit.Operation;
import dev.serac.commit.Read;
import dev.serac.data.copy.Copier;
import dev.serac.data.write.DeleteWriter;
import dev.serac.data.write.WriteSpec;
import dev.serac.deletes.Positions;
import dev.serac.filter.Filter;
import dev.serac.filter.Term;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.partition.Partition;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Statements that read rows and then change some. */
final class RowChanges {
  /** A DELETE or UPDATE, as far as it is the same in both modes. */
  private record Planned(
      Operation.Builder operation, List<DeleteWriter.Target> targets, Intent.Meaning meaning) {}

  private RowChanges() {}

  static void copyOnWrite(Session session) {
    Planned change = plan(session);
    Copier copier =
        Copier.of(session.metadata(), WriteSpec.of(session.metadata(), session.table().storage()));
    for (DeleteWriter.Target target : change.targets()) {
      Copier.Source source = new Copier.Source(Split.whole(target.source()), target.dead());
      change
          .operation()
          .remove(List.of(target.source().file()))
          .add(copier.copy(List.of(source)).files());
    }
    session.commit(change.operation(), change.meaning());
  }

  static void mergeOnRead(Session session) {
    if (session.metadata().formatVersion() == 1) {
      copyOnWrite(session);
      return;
    }
    Planned change = plan(session);
    DeleteWriter writer = DeleteWriter.of(session.metadata(), session.table().storage(), Map.of());
    DeleteWriter.Result written = writer.write(change.targets());
    change.operation().add(written.added()).remove(written.replaced());
    if (!writer.isPerFile()) {
      change
          .targets()
          .forEach(
              target -> change.operation().referencing(List.of(target.source().file().path())));
    }
    session.commit(change.operation(), change.meaning());
  }

  /** Deletes half of a partition's rows, updates them, or moves them to the other partition. */
  private static Planned plan(Session session) {
    long p = session.anyPartition();
    int half = session.dice().below(2);
    Predicate<Row> matches = row -> row.p() == p && row.id() % 2 == half;
    String branch = session.anyBranch();
    Read read = Read.of(session.head(branch), session.inPartition(p), session.anyIsolation());
    Map<ScanFile, Positions> dead = new LinkedHashMap<>();
    List<Row> seen = new ArrayList<>();
    for (RowFiles.Located found :
        session.files().read(session.files().plan(session.head(branch), read.filter()))) {
      if (matches.test(found.row())) {
        dead.computeIfAbsent(found.file(), file -> new Positions()).add(found.position());
        seen.add(found.row());
      }
    }
    long newP = session.anyPartition();
    List<Row> fresh =
        session.dice().oneIn(2) ? List.of() : seen.stream().map(row -> row.updated(newP)).toList();
    return new Planned(
        Operation.changeRows(read).branch(branch).add(session.files().write(fresh)),
        dead.entrySet().stream()
            .map(file -> new DeleteWriter.Target(file.getKey(), file.getValue()))
            .toList(),
        rows -> {
          checkIsolation(read, seen, rows.stream().filter(matches).toList());
          seen.forEach(rows::remove);
          rows.addAll(fresh);
        });
  }

  /**
   * No row that was read has changed; and if the statement is serializable, none has been added.
   */
  static void checkIsolation(Read read, List<Row> seen, List<Row> matchingNow) {
    List<Row> unseen = new ArrayList<>(matchingNow);
    seen.forEach(row -> assertThat(unseen.remove(row)).as("%s is as it was read", row).isTrue());
    if (read.isolation() == Read.Isolation.SERIALIZABLE) {
      assertThat(unseen).as("rows that were not read").isEmpty();
    }
  }

  /** A MERGE that only inserts. Rivals choose among few keys. */
  static void insertIfAbsent(Session session) {
    Row row = new Row(-1 - session.dice().below(2), 0, 0, 0);
    Filter key = Term.of(session.metadata().schema(), "id").equal(row.id());
    Snapshot head = session.head(Ref.MAIN);
    if (session.files().rows(session.files().plan(head, key)).stream()
        .noneMatch(old -> old.id() == row.id())) {
      session.commit(
          Operation.changeRows(Read.of(head, key, Read.Isolation.SERIALIZABLE))
              .add(session.files().write(List.of(row))),
          rows -> {
            assertThat(rows).noneMatch(old -> old.id() == row.id());
            rows.add(row);
          });
    }
  }

  /** An equality delete and a new row: blind if the table has a spec that reaches all files. */
  static void upsertByKey(Session session) {
    if (session.metadata().formatVersion() == 1) {
      return;
    }
    Row row = new Row(session.dice().below(4), session.anyPartition(), 0, 100);
    Filter key = Term.of(session.metadata().schema(), "id").equal(row.id());
    Snapshot head = session.head(Ref.MAIN);
    Operation.Builder operation = Operation.changeRows(null);
    List<Partition> partitions =
        session.metadata().specs().stream()
            .filter(spec -> spec.fields().isEmpty())
            .map(spec -> Partition.of(spec.id()))
            .toList();
    if (partitions.isEmpty()) {
      List<ContentFile> holders =
          session.files().plan(head, key).stream().map(ScanFile::file).toList();
      partitions = holders.stream().map(ContentFile::partition).distinct().toList();
      operation
          .read(Read.of(head, key, Read.Isolation.SERIALIZABLE))
          .referencing(holders.stream().map(ContentFile::path).toList());
    }
    operation.add(
        partitions.stream()
            .map(partition -> session.files().writeKey(row.id(), partition))
            .toList());
    session.commit(
        operation.add(session.files().write(List.of(row))),
        Writes.replacing(old -> old.id() == row.id(), List.of(row)));
  }
}

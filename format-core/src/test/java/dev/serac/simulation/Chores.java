package dev.serac.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.commit.Committer;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.maintain.BranchMoves;
import dev.serac.maintain.CherryPick;
import dev.serac.maintain.compact.Compaction;
import dev.serac.maintain.compact.DeleteCompaction;
import dev.serac.maintain.expire.Expiry;
import dev.serac.maintain.expire.Retention;
import dev.serac.maintain.manifests.ManifestRewrite;
import dev.serac.maintain.orphans.OrphanRemoval;
import dev.serac.maintain.orphans.OrphanSearch;
import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import dev.serac.metadata.Versions;
import dev.serac.partition.Plain;
import dev.serac.partition.SpecEditor;
import dev.serac.scan.ScanFile;
import dev.serac.schema.Field;
import dev.serac.schema.Primitive;
import dev.serac.storage.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;

/** Statements that write no rows of their own: DDL, the product's maintenance, and queries. */
final class Chores {
  private static final LongFunction<Workers> HERE = bytes -> Workers.LOCAL;
  private static final String TAG = "tag";

  private Chores() {}

  private static Snapshot anySnapshot(Session session) {
    return session.dice().pick(session.metadata().snapshots());
  }

  static void setRef(Session session) {
    long id = anySnapshot(session).id();
    Change.SetRef set =
        session.dice().oneIn(2)
            ? new Change.SetRef(TAG, Ref.tag(id))
            : new Change.SetRef(Session.SIDE, Ref.branch(id));
    session.intend(
        new Intent.Edit(set.name(), table -> set.ref().equals(table.refs().get(set.name()))));
    Committer.alter(session.table(), latest -> List.of(set));
  }

  static void dropRef(Session session) {
    String name = session.dice().pick(List.of(TAG, Session.SIDE));
    session.intend(new Intent.Edit(name, table -> table.head(name).isEmpty()));
    Committer.alter(
        session.table(),
        latest -> latest.head(name).isEmpty() ? List.of() : List.of(new Change.RemoveRef(name)));
  }

  static void rollBack(Session session) {
    Snapshot target = anySnapshot(session);
    session.intend(
        new Intent.Edit(Ref.MAIN, table -> table.currentSnapshot().equals(Optional.of(target))));
    BranchMoves.setCurrent(session.table(), latest -> Versions.byId(latest, target.id()));
  }

  static void cherryPick(Session session) {
    List<Snapshot> elsewhere = new ArrayList<>(session.metadata().snapshots());
    elsewhere.removeAll(Versions.mainLine(session.metadata()));
    Snapshot source = elsewhere.isEmpty() ? anySnapshot(session) : session.dice().pick(elsewhere);
    session.intend(new Intent.Pick(source.id()));
    CherryPick.run(session.table(), source);
  }

  static void alterSchema(Session session) {
    if (session.dice().oneIn(3)) {
      session.intend(
          new Intent.Edit(
              null, table -> table.schema().require(2).field().type() == Primitive.LONG));
      Committer.alter(
          session.table(),
          latest -> Changes.schema(latest, edit -> edit.widen(List.of("p"), Primitive.LONG)));
    } else {
      Field added = Field.optional(0, "c" + session.statement().startMillis, Primitive.STRING);
      session.intend(
          new Intent.Edit(null, table -> table.schema().find(List.of(added.name())).isPresent()));
      Committer.alter(
          session.table(), latest -> Changes.schema(latest, edit -> edit.add(List.of(), added)));
    }
  }

  /** Adds or drops a partition field. */
  static void alterSpec(Session session) {
    String column = session.dice().pick(List.of("p", "q"));
    Predicate<TableMetadata> has =
        table ->
            table.spec().fields().stream()
                .anyMatch(
                    field -> field.name().equals(column) && field.transform() == Plain.IDENTITY);
    boolean drops = has.test(session.metadata());
    session.intend(new Intent.Edit(null, drops ? has.negate() : has));
    Consumer<SpecEditor> edit =
        drops
            ? spec -> spec.drop(List.of(column), Plain.IDENTITY)
            : spec -> spec.add(List.of(column), Plain.IDENTITY, null);
    Committer.alter(session.table(), latest -> Changes.spec(latest, edit));
  }

  static void upgrade(Session session) {
    int version =
        Math.min(session.metadata().formatVersion() + 1, TableMetadata.MAX_FORMAT_VERSION);
    session.intend(new Intent.Edit(null, table -> table.formatVersion() >= version));
    Committer.alter(
        session.table(),
        latest -> Changes.properties(latest, Map.of("format-version", "" + version), Set.of()));
  }

  static void compact(Session session) {
    Dice dice = session.dice();
    String branch =
        session.metadata().head(Session.SIDE).isPresent() ? session.anyBranch() : Ref.MAIN;
    Map<String, String> options =
        Map.of(
            "rewrite-all", "true",
            "max-file-group-input-files", dice.pick(List.of("1", "2", "100")),
            "partial-progress.enabled", "" + dice.oneIn(4),
            "use-starting-sequence-number", "" + !dice.oneIn(4),
            "remove-dangling-deletes", "" + dice.oneIn(3));
    Filter filter = dice.oneIn(2) ? Truth.TRUE : session.inPartition(session.anyPartition());
    session.intend(new Intent.Rewrite(branch));
    new Compaction(session.table(), branch, filter, null, options, HERE).run(false);
  }

  static void compactDeletes(Session session) {
    if (session.metadata().formatVersion() > 1) {

      session.intend(new Intent.Rewrite(Ref.MAIN));
      new DeleteCompaction(session.table(), Truth.TRUE, Map.of("rewrite-all", "true"), HERE)
          .run(false);
    }
  }

  static void rewriteManifests(Session session) {
    session.intend(new Intent.Rewrite(Ref.MAIN));
    new ManifestRewrite(session.table(), session.dice().pick(session.metadata().specs()).id(), HERE)
        .run(false);
  }

  /** It spares nothing for its youth. REST cannot keep a spec for a write that is under way. */
  static void expire(Session session) {
    Dice dice = session.dice();
    boolean cleansLayout = dice.oneIn(3) && session.world().setup.catalog() != Service.Kind.REST;
    Retention retention =
        dice.oneIn(4)
            ? new Retention(0L, null, Set.of(anySnapshot(session).id()), cleansLayout)
            : new Retention(Long.MAX_VALUE, 1 + dice.below(2), Set.of(), cleansLayout);
    session.intend(new Intent.Expire());
    new Expiry(session.table(), retention, HERE).run(false);
  }

  static void removeOrphans(Session session) {
    new OrphanRemoval(
            session.table(), OrphanSearch.olderThan(session.world().oldestStartMillis()), HERE)
        .run(false);
  }

  /** A query may miss a file only if its snapshot has expired. */
  static void read(Session session) {
    Snapshot snapshot = anySnapshot(session);
    Model model = session.world().model;
    try {
      List<ScanFile> files = session.files().plan(snapshot, Truth.TRUE);
      session.world().scheduler.sleep(session.dice().delay());
      assertThat(session.files().rows(files)).isEqualTo(model.rows(snapshot.id()));
    } catch (SeracException e) {
      if (e.kind() != SeracException.Kind.IO
          && model.current().snapshot(snapshot.id()).isPresent()) {
        throw new AssertionError("Cannot read the retained " + snapshot, e);
      }
      throw e;
    }
  }
}

package dev.serac.simulation;

import dev.serac.catalog.Table;
import dev.serac.commit.Branches;
import dev.serac.commit.Committer;
import dev.serac.commit.Operation;
import dev.serac.commit.Read;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Term;
import dev.serac.manifest.ContentFile;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableMetadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A running statement, with the version of the table that it loaded. */
record Session(World world, Statement statement, Table table) {
  static final String SIDE = "side";

  Dice dice() {
    return world.dice;
  }

  TableMetadata metadata() {
    return table.metadata();
  }

  RowFiles files() {
    return RowFiles.of(table);
  }

  String anyBranch() {
    return dice().oneIn(6) ? SIDE : Ref.MAIN;
  }

  @Nullable Snapshot head(String branch) {
    return Branches.head(metadata(), branch);
  }

  Read.Isolation anyIsolation() {
    return dice().pick(List.of(Read.Isolation.values()));
  }

  long anyPartition() {
    return dice().below(2);
  }

  Filter inPartition(long p) {
    return Term.of(metadata().schema(), "p").equal(p);
  }

  List<Row> newRows(long p) {
    return List.of(world.newRow(p), world.newRow(p));
  }

  void intend(Intent intent) {
    statement.intent = intent;
  }

  void commit(Operation.Builder operation, Intent.Meaning meaning) {
    commit(table, operation.build(), meaning);
  }

  /** Deletes the new files when it is told that they are not in the table, as an engine does. */
  void commit(Table base, Operation operation, Intent.Meaning meaning) {
    Intent.Target target =
        operation.stageOnly()
            ? Intent.Target.STAGED
            : base.staged().isEmpty() ? Intent.Target.BRANCH : Intent.Target.REPLACEMENT;
    intend(new Intent.Write(operation.branch(), target, operation.marker(), meaning));
    List<String> written = operation.added().stream().map(ContentFile::path).toList();
    try {
      if (Committer.commit(base, operation).snapshot() != null) {
        return;
      }
    } catch (SeracException e) {
      if (e.kind() != SeracException.Kind.COMMIT_UNKNOWN) {
        discard(written);
      }
      throw e;
    }
    discard(written);
  }

  private void discard(List<String> files) {
    try {
      table.storage().delete(files);
    } catch (SeracException leftAsOrphans) {
      world.trace(statement, leftAsOrphans.getMessage());
    }
  }
}

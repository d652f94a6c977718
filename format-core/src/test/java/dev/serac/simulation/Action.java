package dev.serac.simulation;

import java.util.function.Consumer;

/** The kinds of statement. */
enum Action {
  APPEND(Writes::append),
  APPEND_ONCE(Writes::appendOnce),
  STAGE(Writes::stage),
  OVERWRITE(Writes::overwrite),
  OVERWRITE_PARTITIONS(Writes::overwritePartitions),
  OVERWRITE_FROM_SELF(Writes::overwriteFromSelf),
  REPLACE_TABLE(Writes::replaceTable),
  COPY_ON_WRITE(RowChanges::copyOnWrite),
  MERGE_ON_READ(RowChanges::mergeOnRead),
  INSERT_IF_ABSENT(RowChanges::insertIfAbsent),
  UPSERT_BY_KEY(RowChanges::upsertByKey),
  SET_REF(Chores::setRef),
  DROP_REF(Chores::dropRef),
  ROLL_BACK(Chores::rollBack),
  CHERRY_PICK(Chores::cherryPick),
  ALTER_SCHEMA(Chores::alterSchema),
  ALTER_SPEC(Chores::alterSpec),
  UPGRADE(Chores::upgrade),
  COMPACT(Chores::compact),
  COMPACT_DELETES(Chores::compactDeletes),
  REWRITE_MANIFESTS(Chores::rewriteManifests),
  EXPIRE(Chores::expire),
  REMOVE_ORPHANS(Chores::removeOrphans),
  READ(Chores::read);

  private final Consumer<Session> body;

  Action(Consumer<Session> body) {
    this.body = body;
  }

  void run(Session session) {
    body.accept(session);
  }

  /** Whether it may make no sense on the table that it meets, as a cherry-pick of a delete. */
  boolean mayBeRefused() {
    return switch (this) {
      case SET_REF, ROLL_BACK, CHERRY_PICK, ALTER_SCHEMA, ALTER_SPEC, UPGRADE, EXPIRE -> true;
      default -> false;
    };
  }
}

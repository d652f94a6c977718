package dev.serac.simulation;

import dev.serac.catalog.TableName;
import dev.serac.metadata.TableDefinition;
import dev.serac.partition.Plain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * What a schedule is played with. Each leaves out many kinds of statement, so that the rest meet
 * often.
 *
 * @param pauseOdds one call in so many lets others run first
 * @param faultOdds one call in so many goes wrong; swaps far more often
 * @param shortLog whether the table remembers only a few metadata files
 * @param prunes whether each commit deletes those that it forgets
 */
record Setup(
    Service.Kind catalog,
    int formatVersion,
    boolean shortLog,
    boolean prunes,
    int pauseOdds,
    int faultOdds,
    List<Action> actions) {

  static final TableName TABLE = TableName.of("db", "t");

  static Setup draw(Dice dice) {
    List<Action> actions = new ArrayList<>(List.of(Action.APPEND));
    int odds = 2 + dice.below(3);
    for (Action action : Action.values()) {
      if (dice.oneIn(odds)) {
        actions.addAll(Collections.nCopies(action == Action.EXPIRE ? 3 : 1, action));
      }
    }
    boolean shortLog = dice.oneIn(3);
    return new Setup(
        dice.pick(List.of(Service.Kind.values())),
        dice.pick(List.of(1, 2, 2, 3)),
        shortLog,
        shortLog && dice.oneIn(2),
        dice.pick(List.of(4, 12, 30)),
        dice.pick(List.of(30, 100, 400)),
        actions);
  }

  /** What runs first, alone and without faults, so that the others find something to work on. */
  List<Action> prologue() {
    List<Action> first = new ArrayList<>(List.of(Action.APPEND));
    if (actions.contains(Action.COMPACT_DELETES)) {
      first.add(Action.MERGE_ON_READ);
    }
    first.add(actions.contains(Action.CHERRY_PICK) ? Action.STAGE : Action.APPEND);
    return first;
  }

  /** Nothing is compressed, since Avro's random sync markers would then change files' lengths. */
  TableDefinition definition(Dice dice) {
    TableDefinition table =
        TableDefinition.of(Row.SCHEMA)
            .withProperties(
                Map.of(
                    "format-version",
                    "" + formatVersion,
                    "write.format.default",
                    dice.oneIn(8) ? "parquet" : "avro",
                    "write.parquet.compression-codec",
                    "uncompressed",
                    "write.avro.compression-codec",
                    "uncompressed",
                    "write.manifest.compression-codec",
                    "uncompressed",
                    "write.delete.granularity",
                    dice.pick(List.of("file", "partition")),
                    "write.metadata.previous-versions-max",
                    shortLog ? "2" : "100",
                    "write.metadata.delete-after-commit.enabled",
                    "" + prunes,
                    "commit.manifest.min-count-to-merge",
                    dice.pick(List.of("3", "100")),
                    "commit.status-check.min-wait-ms",
                    dice.pick(List.of("1", "20"))));
    return dice.oneIn(4) ? table : table.partitionedBy(Plain.IDENTITY, "p");
  }
}

package dev.serac.sql;

import dev.serac.spark.Installation;
import dev.serac.spark.Redaction;
import dev.serac.sql.catalyst.analysis.FillOmittedColumns;
import dev.serac.sql.catalyst.analysis.ListPartitionsRule;
import dev.serac.sql.catalyst.analysis.SelfReadingOverwrites;
import dev.serac.sql.catalyst.analysis.SeracParser;
import dev.serac.sql.catalyst.analysis.ShortNames;
import dev.serac.sql.catalyst.analysis.StoredNames;
import dev.serac.sql.catalyst.analysis.StrayTables;
import dev.serac.sql.catalyst.analysis.StrictTargets;
import dev.serac.sql.catalyst.merge.MergeEvolution;
import dev.serac.sql.catalyst.merge.MergeRule;
import dev.serac.sql.catalyst.planning.CachedTargets;
import dev.serac.sql.catalyst.planning.LongConditions;
import dev.serac.sql.catalyst.planning.SingleTaskScans;
import dev.serac.sql.catalyst.planning.StreamPushdown;
import dev.serac.sql.catalyst.planning.TransformCalls;
import dev.serac.sql.catalyst.planning.WholeRowGroupsForFiles;
import dev.serac.sql.catalyst.planning.WriteShortcuts;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** The class to name in {@code spark.sql.extensions}. */
public final class SeracExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    Installation.checkSparkVersion();
    Redaction.widen();
    extensions.injectParser(SeracParser::new);
    extensions.injectResolutionRule(ShortNames::new);
    extensions.injectResolutionRule(spark -> new ListPartitionsRule());
    extensions.injectResolutionRule(spark -> new FillOmittedColumns());
    extensions.injectResolutionRule(spark -> new StrictTargets());
    extensions.injectResolutionRule(spark -> new MergeEvolution());
    extensions.injectResolutionRule(spark -> new LongConditions());
    extensions.injectPostHocResolutionRule(spark -> new StoredNames());
    extensions.injectPostHocResolutionRule(spark -> new MergeRule());
    extensions.injectPostHocResolutionRule(spark -> new SelfReadingOverwrites());
    extensions.injectCheckRule(spark -> new StrayTables());
    extensions.injectOptimizerRule(spark -> new CachedTargets());
    extensions.injectOptimizerRule(spark -> new WholeRowGroupsForFiles());
    extensions.injectOptimizerRule(spark -> new TransformCalls.BeforePushdown());
    extensions.injectPreCBORule(spark -> new StreamPushdown());
    extensions.injectPlannerStrategy(SingleTaskScans::new);
    extensions.injectColumnar(spark -> new TransformCalls.AfterPushdown());

    extensions.injectColumnar(spark -> new WriteShortcuts());
    return BoxedUnit.UNIT;
  }
}

package dev.serac.sql.catalyst.analysis;

import dev.serac.error.SeracException;
import dev.serac.spark.SeracSessionCatalog;
import dev.serac.spark.ddl.Definitions;
import java.util.Locale;
import org.apache.spark.sql.catalyst.analysis.ResolvedIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.TableSpec;
import org.apache.spark.sql.catalyst.plans.logical.V2CreateTablePlan;
import org.apache.spark.sql.execution.datasources.v2.V2SessionCatalog;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Refuses {@code USING iceberg} in Spark's own catalog, which would record a table that nothing can
 * read or write.
 */
public final class StrayTables extends AbstractFunction1<LogicalPlan, BoxedUnit> {
  @Override
  public BoxedUnit apply(LogicalPlan plan) {
    if (plan instanceof V2CreateTablePlan create
        && create.name() instanceof ResolvedIdentifier name
        && name.catalog() instanceof V2SessionCatalog
        && plan.productIterator().exists(StrayTables::asksForIceberg)) {
      throw SeracException.invalid(
          "Cannot create %s in Spark's own catalog, which holds no Iceberg tables. Start the name with a Serac catalog, or set spark.sql.catalog.spark_catalog to %s.",
          name.identifier(), SeracSessionCatalog.class.getName());
    }
    return BoxedUnit.UNIT;
  }

  private static boolean asksForIceberg(Object clause) {
    return clause instanceof TableSpec spec
        && spec.provider().exists(name -> Definitions.isProvider(name.toLowerCase(Locale.ROOT)));
  }
}

package dev.serac.sql.statement;

import dev.serac.spark.ResolvedName;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** {@code ALTER TABLE name edit}. */
public record AlterTable(ResolvedName name, TableEdit edit) implements Statement {
  @Override
  public List<Row> run(SparkSession spark, Map<String, Object> arguments) {
    edit.commit(name.load());
    name.refreshCachedData(spark);
    return List.of();
  }

  @Override
  public String toString() {
    return "ALTER TABLE " + name + " " + edit;
  }
}

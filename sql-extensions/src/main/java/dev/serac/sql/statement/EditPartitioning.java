package dev.serac.sql.statement;

import dev.serac.metadata.Change;
import dev.serac.metadata.Changes;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Plain;
import dev.serac.partition.SpecEditor;
import dev.serac.spark.convert.SparkTransforms.Applied;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * ADD, DROP or REPLACE PARTITION FIELD.
 *
 * @param dropped a transform, or a field's name in the guise of an identity transform
 * @param name the added field's name, or null for the conventional one
 */
public record EditPartitioning(
    @Nullable Applied dropped, @Nullable Applied added, @Nullable String name)
    implements TableEdit {
  @Override
  public List<Change> changes(TableMetadata table) {
    return Changes.spec(
        table,
        spec -> {
          if (dropped != null) {
            drop(table, spec, dropped);
          }
          if (added != null) {
            spec.add(added.column(), added.transform(), name);
          }
        });
  }

  private static void drop(TableMetadata table, SpecEditor spec, Applied field) {
    if (field.transform() == Plain.IDENTITY && table.schema().find(field.column()).isEmpty()) {
      spec.drop(String.join(".", field.column()));
    } else {
      spec.drop(field.column(), field.transform());
    }
  }
}

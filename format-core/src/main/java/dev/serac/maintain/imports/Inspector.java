package dev.serac.maintain.imports;

import dev.serac.avro.AvroReader;
import dev.serac.error.SeracException;
import dev.serac.format.AbsentFields;
import dev.serac.format.ColumnMetrics;
import dev.serac.format.FileMetrics;
import dev.serac.format.MetricsModes;
import dev.serac.manifest.ContentFile;
import dev.serac.orc.OrcMetrics;
import dev.serac.parquet.read.FileSummary;
import dev.serac.schema.Field;
import dev.serac.schema.FieldPath;
import dev.serac.schema.NameMapping;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.storage.InputFile;
import dev.serac.storage.Storage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a manifest needs from the footers of foreign files, and checks that they fit.
 *
 * @param partitionColumns the ids of the fields that a file may leave to its partition
 */
record Inspector(
    Storage storage,
    Schema schema,
    NameMapping mapping,
    MetricsModes modes,
    Set<Integer> partitionColumns,
    boolean skipMissing)
    implements Serializable {

  /** Some files' entries, and each distinct set of column names among them. */
  record Findings(List<ContentFile> files, Set<NameMapping> columns) implements Serializable {}

  Findings inspect(List<ForeignFile> files) {
    Findings findings = new Findings(new ArrayList<>(), new LinkedHashSet<>());
    for (ForeignFile file : files) {
      try (InputFile input = storage.open(file.path(), file.length())) {
        FileMetrics metrics = metrics(file, input, findings.columns());
        checkRequired(metrics);
        findings
            .files()
            .add(ContentFile.data(file.path(), file.format(), file.partition(), metrics, null));
      } catch (SeracException e) {
        if (!skipMissing || e.kind() != SeracException.Kind.NOT_FOUND) {
          throw SeracException.inFile(file.path(), e);
        }
      }
    }
    return findings;
  }

  private FileMetrics metrics(ForeignFile file, InputFile input, Set<NameMapping> seen) {
    return switch (file.format()) {
      case PARQUET -> {
        FileSummary footer = new FileSummary(input);
        yield footer.metrics(schema, fit(footer.columns(), seen), modes);
      }
      case ORC -> {
        OrcMetrics footer = new OrcMetrics(input);
        yield footer.metrics(schema, fit(footer.columns(), seen), modes);
      }
      case AVRO -> {
        fit(AvroReader.columns(input), seen);
        yield AvroReader.metrics(input);
      }
      case PUFFIN -> throw SeracException.invalid("it holds no rows. Use parquet, orc or avro.");
    };
  }

  /** Checks a file's columns, notes them, and returns the mapping that reads them. */
  private NameMapping fit(NameMapping columns, Set<NameMapping> seen) {
    NameMapping fitted = Spellings.adopt(mapping, columns);
    Spellings.check(fitted, columns, schema.struct());
    checkPresent(schema.struct(), fitted, columns);
    seen.add(columns);
    return fitted;
  }

  private void checkPresent(Type struct, NameMapping fitted, NameMapping columns) {
    Map<@Nullable Integer, String> names = new HashMap<>();
    columns
        .entries()
        .forEach(column -> names.put(fitted.idOf(column.names().get(0)), column.names().get(0)));
    for (Field field : struct.children()) {
      String name = names.get(field.id());
      if (name == null
          && field.required()
          && field.initialDefault() == null
          && !partitionColumns.contains(field.id())) {
        throw AbsentFields.lacksRequired(field);
      }
      if (name != null && field.type() instanceof StructType) {
        checkPresent(field.type(), fitted.under(name), columns.under(name));
      }
    }
  }

  private void checkRequired(FileMetrics metrics) {
    for (FieldPath path : schema.paths()) {
      ColumnMetrics column = metrics.columns().get(path.field().id());
      if (path.isNeverNull()
          && column != null
          && column.nullCount() != null
          && column.nullCount() > 0) {
        throw SeracException.invalid(
            "it has nulls in the required column %s. Drop NOT NULL from the column first.", path);
      }
    }
  }
}

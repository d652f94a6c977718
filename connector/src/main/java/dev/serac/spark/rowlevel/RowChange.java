package dev.serac.spark.rowlevel;

import dev.serac.commit.Read;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.schema.Field;
import dev.serac.schema.ReservedFields;
import dev.serac.schema.StructType;
import dev.serac.spark.read.ScanSource;
import dev.serac.spark.read.SeracScanBuilder;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * One DELETE, UPDATE or MERGE. It ties the write to the snapshot and the filter that the scan read.
 */
public final class RowChange implements SupportsDelta {
  private final ScanSource source;
  private final Command command;
  private final Filter restriction;
  private Filter filterRead = Truth.FALSE;
  private StructType columnsRead = StructType.of();

  /** The statement concerns no row that fails {@code restriction}. */
  public RowChange(ScanSource source, Command command, Filter restriction) {
    this.source = source;
    this.command = command;
    this.restriction = restriction;
    if (source.schema().id() != source.metadata().schema().id()) {
      throw SeracException.invalid(
          "The columns of %s changed after this view of it was made. Name the table itself.",
          source.table());
    }
    for (Field needed :
        List.of(ReservedFields.FILE, ReservedFields.POSITION, ReservedFields.ROW_ID)) {
      if ((!needed.equals(ReservedFields.ROW_ID) || keepsRowIds())
          && source.schema().find(List.of(needed.name())).isPresent()) {
        throw SeracException.invalid(
            "%s needs the metadata column %s, which a column of %s hides. Rename that column.",
            command, needed.name(), source.table());
      }
    }
  }

  @Override
  public Command command() {
    return command;
  }

  @Override
  public String description() {
    return command + " on " + source.table();
  }

  @Override
  public NamedReference[] rowId() {
    return new NamedReference[] {
      Expressions.column(ReservedFields.FILE.name()),
      Expressions.column(ReservedFields.POSITION.name())
    };
  }

  @Override
  public NamedReference[] requiredMetadataAttributes() {
    return keepsRowIds()
        ? new NamedReference[] {Expressions.column(ReservedFields.ROW_ID.name())}
        : new NamedReference[0];
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new SeracScanBuilder(source, options, restriction) {
      @Override
      public Scan build() {
        filterRead = Filter.or(filterRead, filter());
        columnsRead = projection();
        return super.build();
      }
    };
  }

  @Override
  public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new DeltaWriteBuilder() {
      @Override
      public DeltaWrite build() {
        return new ChangeWrite(RowChange.this, info);
      }
    };
  }

  ScanSource source() {
    return source;
  }

  boolean keepsRowIds() {
    return command != Command.DELETE && source.metadata().formatVersion() >= 3;
  }

  /** The name of a table property, such as {@code write.merge.mode}, for this kind of statement. */
  String property(String name) {
    return "write." + command.name().toLowerCase(Locale.ROOT) + "." + name;
  }

  /** What the statement's result depends on. It is known once Spark has planned the scan. */
  Read read() {
    return Read.of(
        source.snapshot(),
        filterRead,
        source
            .metadata()
            .settings()
            .choice(property("isolation-level"), Read.Isolation.SERIALIZABLE));
  }

  StructType columnsRead() {
    return columnsRead;
  }
}

package dev.serac.inspect;

import dev.serac.filter.Filter;
import dev.serac.format.BatchReader;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import java.io.Serializable;
import java.util.List;

/** One core's share of a metadata table. */
public final class InspectTask implements Serializable {
  private final Schema schema;
  private final StructType projection;
  private final Filter filter;
  private final List<RowSource> sources;

  InspectTask(Schema schema, StructType projection, Filter filter, List<RowSource> sources) {
    this.schema = schema;
    this.projection = projection;
    this.filter = filter;
    this.sources = sources;
  }

  /** The matching rows, in the projected columns. */
  public BatchReader open() {
    RowBatcher batcher = new RowBatcher(schema, projection, filter);
    return BatchReader.concat(sources, source -> batcher.read(source.rows().open()));
  }
}

package dev.serac.inspect;

import dev.serac.filter.Filter;
import dev.serac.format.BatchReader;
import dev.serac.scan.Shares;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.storage.Workers;
import java.io.Serializable;
import java.util.List;

/** One core's share of a metadata table. */
public final class InspectTask implements Serializable {
  /** Small files are fetched side by side, up to this many bytes ahead of the rows. */
  private static final long READ_AHEAD = 512 << 10;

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
    return BatchReader.concat(
        Shares.deal(sources, RowSource::weight, READ_AHEAD),
        run ->
            BatchReader.concat(
                Workers.LOCAL.map(run, source -> source.opener().open()),
                opened -> opened.apply(batcher)));
  }
}

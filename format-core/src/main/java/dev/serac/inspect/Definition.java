package dev.serac.inspect;

import dev.serac.schema.StructType;
import java.util.List;

/** The columns of one kind of metadata table, and where its rows come from. */
interface Definition {
  StructType type();

  /** Sources of all rows that match the filter, and perhaps of others. */
  List<RowSource> sources(Inspection request);
}

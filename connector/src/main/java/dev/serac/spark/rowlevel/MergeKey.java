package dev.serac.spark.rowlevel;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.DataType;

/**
 * A target column that must equal a value of the source for rows to match.
 *
 * @param ordinal where the source's rows hold that value
 * @param nullSafe whether null matches null
 */
public record MergeKey(List<String> column, int ordinal, DataType type, boolean nullSafe)
    implements Serializable {}

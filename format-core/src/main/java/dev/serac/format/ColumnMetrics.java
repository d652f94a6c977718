package dev.serac.format;

import dev.serac.schema.Bytes;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One field's statistics in one file. Null means unknown, never zero.
 *
 * @param valueCount the number of values, nulls and NaNs included
 * @param lowerBound in the spec's binary single-value form, as is {@code upperBound}
 */
public record ColumnMetrics(
    @Nullable Long sizeInBytes,
    @Nullable Long valueCount,
    @Nullable Long nullCount,
    @Nullable Long nanCount,
    @Nullable Bytes lowerBound,
    @Nullable Bytes upperBound)
    implements Serializable {}

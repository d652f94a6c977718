package dev.serac.commit;

import dev.serac.catalog.Table;
import dev.serac.metadata.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * An operation that is done.
 *
 * @param table the table afterwards
 * @param snapshot null if there was nothing to do, as when the table had its {@link Marker} already
 */
public record Commit(Table table, @Nullable Snapshot snapshot) {}

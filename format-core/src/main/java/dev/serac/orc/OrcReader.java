package dev.serac.orc;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.filter.Pruner;
import dev.serac.filter.Truth;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters.Counter;
import dev.serac.format.ReadRequest;
import dev.serac.storage.InputFile;
import dev.serac.vector.Batch;
import dev.serac.vector.Column;
import dev.serac.vector.StructColumn;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcProto.StripeInformation;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/**
 * Reads an ORC file in batches, less the stripes and row groups that the filter rules out. Those
 * are counted as row groups and as pages, their likes in Parquet.
 */
public final class OrcReader implements BatchReader {

  private record WantedStripe(StripeInformation info, long firstPosition) {}

  private final InputFile file;
  private final ReadRequest request;
  private final OrcFooter footer;
  private final long batchSize;
  private final Map<Integer, TypeDescription> columns;
  private final StructColumn rows;
  private final @Nullable Pruner pruner;
  private final Queue<WantedStripe> stripes = new ArrayDeque<>();
  private @Nullable StripeReader current;

  private OrcReader(InputFile file, ReadRequest request) throws IOException {
    this.file = file;
    this.request = request;
    footer = new OrcFooter(file);
    batchSize = Math.min(request.batchSize(), footer.rowsIn(ReadRequest.BATCH_BYTES));
    columns = OrcTypes.columnsById(footer.schema(), request.mappingOrNames());
    rows = (StructColumn) Column.empty(request.projection());
    pruner = request.filter() == Truth.TRUE ? null : new Pruner(request.filter());
    BitSet matching = pruner == null ? null : pruner.mayMatch(stripeStatistics());
    long position = 0;
    for (int i = 0; i < footer.stripes().size(); i++) {
      StripeInformation info = footer.stripes().get(i);
      if (info.getOffset() >= request.range().offset()
          && info.getOffset() < request.range().end()) {
        boolean wanted = matching == null || matching.get(i);
        request.counters().add(wanted ? Counter.ROW_GROUPS_READ : Counter.ROW_GROUPS_SKIPPED, 1);
        if (wanted) {
          stripes.add(new WantedStripe(info, position));
        }
      }
      position += info.getNumberOfRows();
    }
  }

  /** Opens a file, which the reader then owns. */
  public static OrcReader open(InputFile file, ReadRequest request) {
    try {
      return new OrcReader(file, request);
    } catch (IOException | RuntimeException e) {
      file.close();
      throw SeracException.inFile(file.path(), e);
    }
  }

  private RowGroups stripeStatistics() throws IOException {
    List<OrcProto.StripeStatistics> statistics = footer.stripeStatistics();
    return new RowGroups(
        footer,
        columns,
        footer.stripes().stream().map(StripeInformation::getNumberOfRows).toList(),
        column -> statistics.stream().map(each -> each.getColStats(column)).toList(),
        column -> List.of());
  }

  @Override
  public @Nullable Batch next() {
    try {
      Batch batch = current == null ? null : current.next();
      while (batch == null && !stripes.isEmpty()) {
        current = new StripeReader(stripes.remove());
        batch = current.next();
      }
      return batch;
    } catch (IOException | RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
  }

  @Override
  public void close() {
    file.close();
  }

  /** Steps through the wanted row groups of one stripe. */
  private final class StripeReader {
    private final Stripe stripe;
    private final StripeDecoder decoder;
    private final long firstPosition;
    private final long rowCount;
    private final long groupSize;
    private final BitSet groups;
    private long row;

    StripeReader(WantedStripe wanted) throws IOException {
      stripe = new Stripe(footer, wanted.info());
      decoder = new StripeDecoder(stripe, columns, request, rows);
      firstPosition = wanted.firstPosition();
      rowCount = wanted.info().getNumberOfRows();
      boolean indexed = pruner != null && footer.rowGroupSize() > 0;
      groupSize = indexed ? footer.rowGroupSize() : Math.max(1, rowCount);
      groups = pruner != null && indexed ? prune(pruner) : BitSet.valueOf(new long[] {1});
      if (!groups.isEmpty()) {
        stripe.prefetch(groups.cardinality() * groupSize < rowCount);
      }
    }

    private BitSet prune(Pruner filter) {
      Limit.ITEMS.check(rowCount / groupSize);
      List<Long> rowCounts = new ArrayList<>();
      for (long left = rowCount; left > 0; left -= groupSize) {
        rowCounts.add(Math.min(left, groupSize));
      }
      BitSet matching =
          filter.mayMatch(
              new RowGroups(
                  footer,
                  columns,
                  rowCounts,
                  column ->
                      stripe.index(column).stream()
                          .map(OrcProto.RowIndexEntry::getStatistics)
                          .toList(),
                  stripe::blooms));
      request.counters().add(Counter.PAGES_READ, matching.cardinality());
      request.counters().add(Counter.PAGES_SKIPPED, rowCounts.size() - matching.cardinality());
      return matching;
    }

    @Nullable Batch next() throws IOException {
      int group = row < rowCount ? groups.nextSetBit((int) (row / groupSize)) : -1;
      if (group < 0) {
        return null;
      }
      if (group * groupSize > row) {
        stripe.seek(group);
        row = group * groupSize;
      }
      long end = Math.min(rowCount, groups.nextClearBit(group) * groupSize);
      Batch batch = decoder.next((int) Math.min(batchSize, end - row), firstPosition + row);
      row += batch.size();
      return batch;
    }
  }
}

package dev.serac.orc;

import dev.serac.error.SeracException;
import dev.serac.filter.Pruner;
import dev.serac.filter.Truth;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters.Counter;
import dev.serac.format.ReadRequest;
import dev.serac.storage.InputFile;
import dev.serac.vector.Batch;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.RecordReaderImpl;
import org.jspecify.annotations.Nullable;

/**
 * Reads an ORC file in batches, less the stripes and row groups that the filter rules out. They are
 * counted as row groups and as pages.
 */
public final class OrcReader implements BatchReader {
  private final InputFile file;
  private final ReadRequest request;
  private final OrcInput input;
  private final Map<Integer, TypeDescription> columns;
  private final ReadingPlan plan;
  private final @Nullable Pruner pruner;
  private final Queue<StripeInformation> stripes = new ArrayDeque<>();
  private @Nullable RecordReader stripe;

  private OrcReader(InputFile file, ReadRequest request) throws IOException {
    this.file = file;
    this.request = request;
    input = new OrcInput(file);
    Reader footer = input.reader();
    columns = OrcTypes.columnsById(footer.getSchema(), request.mappingOrNames());
    int batchSize = (int) Math.min(request.batchSize(), footer.getNumberOfRows());
    plan = new ReadingPlan(footer.getSchema(), columns, request, batchSize);
    pruner = request.filter() == Truth.TRUE ? null : new Pruner(request.filter());
    BitSet matching = pruner == null ? null : pruner.mayMatch(stripeGroups());
    for (int i = 0; i < footer.getStripes().size(); i++) {
      long offset = footer.getStripes().get(i).getOffset();
      if (offset >= request.range().offset() && offset < request.range().end()) {
        boolean wanted = matching == null || matching.get(i);
        request.counters().add(wanted ? Counter.ROW_GROUPS_READ : Counter.ROW_GROUPS_SKIPPED, 1);
        if (wanted) {
          stripes.add(footer.getStripes().get(i));
        }
      }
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

  private RowGroups stripeGroups() throws IOException {
    List<OrcProto.StripeStatistics> statistics = input.stripeStatistics();
    return new RowGroups(
        input,
        columns,
        input.reader().getStripes().stream().map(StripeInformation::getNumberOfRows).toList(),
        column -> statistics.stream().map(each -> each.getColStats(column)).toList());
  }

  @Override
  public @Nullable Batch next() {
    try {
      while (stripe != null || !stripes.isEmpty()) {
        if (stripe == null) {
          stripe = openStripe(stripes.remove());
        }
        long position = stripe.getRowNumber();
        if (stripe.nextBatch(plan.vectors())) {
          return plan.toBatch(position);
        }
        stripe = null;
      }
      return null;
    } catch (IOException | RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
  }

  private RecordReader openStripe(StripeInformation info) throws IOException {
    Reader.Options options =
        new Reader.Options().range(info.getOffset(), 1).include(plan.included()).dataReader(input);
    return new RecordReaderImpl(input.reader(), options) {
      @Override
      protected boolean @Nullable [] pickRowGroups() throws IOException {
        return pruner == null || input.reader().getRowIndexStride() <= 0
            ? null
            : pick(pruner, info, readRowIndex(0, null, null).getRowGroupIndex());
      }
    };
  }

  /** A flag for each row group to read, or null for all. Only projected columns have an index. */
  private boolean @Nullable [] pick(
      Pruner filter, StripeInformation info, OrcProto.@Nullable RowIndex[] indexes) {
    int stride = input.reader().getRowIndexStride();
    List<Long> rowCounts = new ArrayList<>();
    for (long left = info.getNumberOfRows(); left > 0; left -= stride) {
      rowCounts.add(Math.min(left, stride));
    }
    BitSet matching =
        filter.mayMatch(
            new RowGroups(input, columns, rowCounts, column -> statistics(indexes[column])));
    request.counters().add(Counter.PAGES_READ, matching.cardinality());
    request.counters().add(Counter.PAGES_SKIPPED, rowCounts.size() - matching.cardinality());
    boolean[] wanted = new boolean[rowCounts.size()];
    matching.stream().forEach(group -> wanted[group] = true);
    return matching.cardinality() == wanted.length ? null : wanted;
  }

  private static List<OrcProto.ColumnStatistics> statistics(OrcProto.@Nullable RowIndex index) {
    return index == null
        ? List.of()
        : index.getEntryList().stream().map(OrcProto.RowIndexEntry::getStatistics).toList();
  }

  @Override
  public void close() {
    input.release();
    file.close();
  }
}

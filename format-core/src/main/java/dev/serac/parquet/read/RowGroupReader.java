package dev.serac.parquet.read;

import dev.serac.error.SeracException;
import dev.serac.format.BatchReader;
import dev.serac.format.ReadCounters.Counter;
import dev.serac.format.ReadRequest;
import dev.serac.storage.InputFile;
import dev.serac.vector.Batch;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes through the row groups of a request's range, and the rows in each that may match. */
public final class RowGroupReader implements BatchReader {
  /** Spark goes through a batch row by row, which is slow unless all its columns stay in cache. */
  private static final int MAX_BATCH_CELLS = 1 << 18;

  private static final int MIN_BATCH_ROWS = 128;

  private final InputFile file;
  private final InputFile.Range range;
  private final int batchSize;
  private final PageSource source;
  private final List<LeafReader> leaves;
  private final FilePruner pruner;
  private final BatchAssembler assembler;
  private final Iterator<Footer.Group> groups;
  private Footer.@Nullable Group group;
  private Spans candidates = new Spans();
  private int span;
  private long row;

  public RowGroupReader(InputFile input, ReadRequest request) {
    Footer footer = Footer.read(input);
    file = footer.file();
    source = new PageSource(file, request.counters());
    ReadPlan plan = new ReadPlan(footer, request, source);
    leaves = plan.leaves();
    batchSize =
        Math.min(
            request.batchSize(),
            Math.max(MIN_BATCH_ROWS, MAX_BATCH_CELLS / Math.max(1, leaves.size())));
    pruner = new FilePruner(footer, plan);
    assembler = new BatchAssembler(plan, request.projection());
    range = request.range();
    List<Footer.Group> inRange =
        footer.groups().stream()
            .filter(each -> each.rowAt(range.offset()) < each.rowAt(range.end()))
            .toList();
    List<Footer.Group> kept = pruner.mayMatch(inRange);
    source.count(Counter.ROW_GROUPS_SKIPPED, inRange.size() - kept.size());
    groups = kept.iterator();
  }

  @Override
  public @Nullable Batch next() {
    try {
      Batch batch = null;
      while (batch == null) {
        if (group != null && span < candidates.size()) {
          batch = readWindow(group);
        } else if (groups.hasNext()) {
          open(groups.next());
        } else {
          finishGroup();
          return null;
        }
      }
      return batch;
    } catch (RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
  }

  private void open(Footer.Group next) {
    finishGroup();
    leaves.forEach(leaf -> leaf.open(next));
    candidates = pruner.candidates(next, next.rowAt(range.offset()), next.rowAt(range.end()));
    span = 0;
    row = 0;
    if (candidates.size() == 0) {
      source.count(Counter.ROW_GROUPS_SKIPPED, 1);
      return;
    }
    group = next;
    source.count(Counter.ROW_GROUPS_READ, 1);
    file.prefetch(
        leaves.stream().flatMap(leaf -> leaf.cursor().bytesOf(candidates).stream()).toList());
  }

  private void finishGroup() {
    if (group != null) {
      long start = group.rowAt(range.offset());
      long end = group.rowAt(range.end());
      leaves.forEach(leaf -> leaf.cursor().countSkippedPages(start, end));
      group = null;
    }
  }

  private @Nullable Batch readWindow(Footer.Group current) {
    long start = Math.max(row, candidates.start(span));
    row = Math.min(start + batchSize, candidates.end(span));
    for (LeafReader leaf : leaves) {
      row = Math.min(row, leaf.batchLimit(start));
    }
    if (row == candidates.end(span)) {
      span++;
    }
    return assembler.read(current, start, (int) (row - start));
  }

  @Override
  public void close() {
    source.close();
  }
}

package dev.serac.parquet.read;

import dev.serac.filter.Bounds;
import dev.serac.filter.Containers;
import dev.serac.filter.Predicate;
import dev.serac.filter.Pruner;
import dev.serac.filter.Term;
import dev.serac.storage.InputFile.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;

/** Finds the row groups, and the rows within one, that a filter does not rule out. */
final class FilePruner {
  private final Footer footer;
  private final Pruner pruner;
  private final List<LeafReader> leaves;
  private final Map<Integer, LeafReader> filterLeaves;
  private final ChunkMembership membership;

  FilePruner(Footer footer, ReadPlan plan) {
    this.footer = footer;
    this.pruner = new Pruner(plan.filter());
    this.leaves = plan.leaves();
    this.filterLeaves = plan.filterLeaves();
    this.membership = new ChunkMembership(footer.file());
  }

  /** Prunes by the footer alone. */
  List<Footer.Group> mayMatch(List<Footer.Group> groups) {
    return mayMatch(
            groups.size(),
            reader -> List.of(new LeafStatistics(footer, reader.leaf()).ofChunks(groups)),
            (reader, predicate) -> true)
        .stream()
        .mapToObj(groups::get)
        .toList();
  }

  /** The rows from {@code start} up to {@code end} that may match, of the open row group. */
  Spans candidates(Footer.Group group, long start, long end) {
    if (filterLeaves.isEmpty() && end - start == group.rowCount()) {
      return Spans.of(start, end);
    }
    if (mayMatch(1, reader -> List.of(), membership::mayContain).isEmpty()) {
      return new Spans();
    }
    List<Range> indexes = new ArrayList<>();
    filterLeaves.values().forEach(reader -> indexes.add(columnIndexOf(reader)));
    leaves.forEach(reader -> indexes.add(PageIndex.bytesOf(reader.cursor().chunk())));
    footer.file().prefetch(indexes);
    leaves.forEach(reader -> reader.cursor().loadIndex());
    return byPages(start, end);
  }

  /** Each column has its own pages, so the containers are the runs between all of their edges. */
  private Spans byPages(long start, long end) {
    long[] starts =
        LongStream.concat(
                LongStream.of(start),
                filterLeaves.values().stream()
                    .map(reader -> reader.cursor().index())
                    .filter(Objects::nonNull)
                    .flatMapToLong(index -> Arrays.stream(index.firstRows(), 0, index.size())))
            .filter(row -> row >= start && row < end)
            .sorted()
            .distinct()
            .toArray();
    Spans rows = new Spans();
    mayMatch(starts.length, reader -> pageBounds(reader, starts), (reader, predicate) -> true)
        .stream()
        .forEach(i -> rows.add(starts[i], i + 1 < starts.length ? starts[i + 1] : end));
    return rows;
  }

  private List<Bounds> pageBounds(LeafReader reader, long[] starts) {
    PageIndex pages = reader.cursor().index();
    Range bytes = columnIndexOf(reader);
    if (pages == null || bytes.length() == 0) {
      return List.of();
    }
    ColumnIndex stats =
        new FileWindow(footer.file()).moveTo(bytes.offset(), bytes.end()).parse(new ColumnIndex());
    return List.of(new LeafStatistics(footer, reader.leaf()).ofPages(stats, pages, starts));
  }

  private static Range columnIndexOf(LeafReader reader) {
    ColumnChunk chunk = reader.cursor().chunk();
    return new Range(chunk.column_index_offset, chunk.column_index_length);
  }

  private BitSet mayMatch(
      int size,
      Function<LeafReader, List<Bounds>> bounds,
      BiPredicate<LeafReader, Predicate> mayContain) {
    return pruner.mayMatch(
        new Containers() {
          @Override
          public int size() {
            return size;
          }

          @Override
          public List<Bounds> boundsOf(Term term) {
            return bounds.apply(readerOf(term));
          }

          @Override
          public boolean mayContain(Predicate predicate, int container) {
            return mayContain.test(readerOf(predicate.term()), predicate);
          }
        });
  }

  private LeafReader readerOf(Term term) {
    return Objects.requireNonNull(filterLeaves.get(term.fieldId()));
  }
}

package dev.serac.parquet.read;

import dev.serac.filter.Filter;
import dev.serac.filter.Predicate;
import dev.serac.filter.RowFilter;
import dev.serac.vector.BytesColumn;
import dev.serac.vector.Column;
import dev.serac.vector.IntColumn;
import dev.serac.vector.Rows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the matching rows of a window, decoding each column only if some row still needs it. */
final class WindowFilter {
  private final Map<Integer, LeafReader> leaves;
  private final List<Conjunct> conjuncts = new ArrayList<>();
  private final List<LeafReader> readAsValues = new ArrayList<>();
  private final List<LeafReader> readAsIds = new ArrayList<>();
  private final Spans window = new Spans();
  private int[] allRows = new int[0];
  private int[] matches = new int[0];

  WindowFilter(Filter filter, Map<Integer, LeafReader> leaves) {
    this.leaves = leaves;
    List<Integer> uses = filter.predicates().stream().map(p -> p.term().fieldId()).toList();
    for (Filter conjunct : filter.conjuncts()) {
      conjuncts.add(
          conjunct instanceof Predicate predicate
                  && Collections.frequency(uses, predicate.term().fieldId()) == 1
              ? new SolePredicate(predicate)
              : onValues(RowFilter.of(conjunct)));
    }
  }

  /** Returns the number of {@link #matches}. */
  int select(long start, int size) {
    window.clear();
    window.add(start, start + size);
    readAsValues.clear();
    readAsIds.clear();
    if (allRows.length < size) {
      allRows = Rows.range(0, size);
      matches = allRows.clone();
    }
    if (!conjuncts.isEmpty()) {
      System.arraycopy(allRows, 0, matches, 0, size);
    }
    int count = size;
    for (int i = 0; i < conjuncts.size() && count > 0; i++) {
      count = conjuncts.get(i).narrow(count);
    }
    return count;
  }

  /** The matching rows, counted within the window. */
  int[] matches() {
    return matches;
  }

  /** If the filter has read a field, leaves its column with the matches and returns true. */
  boolean handOver(@Nullable FieldReader reader, int count) {
    if (!(reader instanceof LeafReader leaf)) {
      return false;
    }
    if (readAsIds.contains(leaf)) {
      leaf.lookUp(matches, count);
      return true;
    }
    boolean read = readAsValues.contains(leaf);
    if (read && count < leaf.column().size()) {
      leaf.column().retain(matches, count);
    }
    return read;
  }

  private interface Conjunct {
    /** Keeps those of the first {@code count} matches that pass, and returns their number. */
    int narrow(int count);
  }

  private Conjunct onValues(RowFilter filter) {
    return count -> filter.select(this::values, matches, count);
  }

  private Column values(int fieldId) {
    LeafReader reader = Objects.requireNonNull(leaves.get(fieldId));
    if (!readAsValues.contains(reader)) {
      reader.read(window);
      readAsValues.add(reader);
    }
    return reader.column();
  }

  /**
   * The only test of its column, so numbers in a dictionary are tested there, and looked up only
   * for the rows that pass everything. Byte strings keep their dictionary in any case.
   */
  private final class SolePredicate implements Conjunct {
    private final LeafReader reader;
    private final RowFilter filter;
    private final Conjunct plain;
    private final int nullVerdict;
    private @Nullable Column tested;

    /** One for each entry of the dictionary that matches, else zero. */
    private byte[] verdicts = new byte[0];

    SolePredicate(Predicate predicate) {
      reader = Objects.requireNonNull(leaves.get(predicate.term().fieldId()));
      filter = RowFilter.of(predicate);
      plain = onValues(filter);
      nullVerdict = predicate.matchesNull() ? 1 : 0;
    }

    @Override
    public int narrow(int count) {
      if (!reader.isAllInDictionary() || reader.column() instanceof BytesColumn) {
        return plain.narrow(count);
      }
      IntColumn column = reader.readIds(window);
      readAsIds.add(reader);
      byte[] byId = verdictsOn(reader.cursor().dictionary());
      int[] ids = column.values();
      int[] rows = matches;
      int kept = 0;
      if (count == column.size() && !column.mayHaveNulls()) {
        for (int row = 0; row < count; row++) {
          rows[kept] = row;
          kept += byId[ids[row]];
        }
        return kept;
      }
      for (int i = 0; i < count; i++) {
        int row = rows[i];
        rows[kept] = row;
        kept += column.isNull(row) ? nullVerdict : byId[ids[row]];
      }
      return kept;
    }

    private byte[] verdictsOn(Column dictionary) {
      if (dictionary != tested) {
        tested = dictionary;
        verdicts = new byte[dictionary.size()];
        int[] ids = Rows.range(0, verdicts.length);
        for (int i = filter.select(id -> dictionary, ids, ids.length) - 1; i >= 0; i--) {
          verdicts[ids[i]] = 1;
        }
      }
      return verdicts;
    }
  }
}

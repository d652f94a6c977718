package dev.serac.filter;

import java.util.List;

/** Groups of rows that can be skipped whole: manifests, partitions, files, row groups or pages. */
public interface Containers {
  int size();

  /**
   * All that is known of a term's field, typed by the term's source type: its own bounds, and those
   * of each partition field that derives from it.
   */
  List<Bounds> boundsOf(Term term);

  /**
   * A costlier test, such as a dictionary's or bloom filter's, for a container that bounds let by.
   */
  default boolean mayContain(Predicate predicate, int container) {
    return true;
  }
}

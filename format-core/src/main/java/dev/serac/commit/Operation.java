package dev.serac.commit;

import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Truth;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestFile;
import dev.serac.metadata.Ref;
import dev.serac.metadata.Snapshot;
import dev.serac.partition.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One change to a table's files, as data. The conflict checks follow from it. Metadata changes ride
 * along as the table's {@link dev.serac.catalog.Table#stage staged} ones.
 *
 * @param removed data and delete files that must still be live. Deletes that concern only removed
 *     data files go without being listed.
 * @param deleteWhere removes the files whose rows all match; a file that matches in part is an
 *     error
 * @param replacedPartitions removes every row of these partitions
 * @param referencedFiles the data files of added position deletes that do not name theirs
 * @param dataSequenceNumber the age of the added data, if it is not new
 * @param stageOnly adds the snapshot without moving the branch, for write-audit-publish
 */
public record Operation(
    Kind kind,
    String branch,
    @Nullable Read read,
    List<ContentFile> added,
    List<ContentFile> removed,
    Filter deleteWhere,
    Set<Partition> replacedPartitions,
    Set<String> referencedFiles,
    @Nullable Long dataSequenceNumber,
    List<ManifestFile> addedManifests,
    List<ManifestFile> removedManifests,
    boolean stageOnly,
    Map<String, String> summary,
    @Nullable Marker marker) {

  /** What an operation means to do. */
  public enum Kind {
    APPEND,
    OVERWRITE,
    REPLACE_PARTITIONS,
    CHANGE_ROWS,
    /** The same rows in other files or manifests. */
    REWRITE
  }

  public Operation {
    if (read == null && (!removed.isEmpty() || !added.stream().allMatch(Operation::isBlind))) {
      throw SeracException.invalid(
          "An operation that removes files or adds position deletes must say which snapshot it read.");
    }
    if (kind == Kind.APPEND
        && !(removed.isEmpty() && added.stream().allMatch(ContentFile::isData))) {
      throw SeracException.invalid("An append can only add data files. Use changeRows.");
    }
    Set<ContentFile.Key> keys = new HashSet<>();
    for (ContentFile file : added) {
      if (!keys.add(file.key())) {
        throw SeracException.invalid("The file %s is added twice. List it once.", file.path());
      }
    }
  }

  private static boolean isBlind(ContentFile file) {
    return file.content() != ContentFile.Content.POSITION_DELETES;
  }

  public static Builder append(Collection<ContentFile> files) {
    return new Builder(Kind.APPEND).add(files);
  }

  /** Replaces the rows that match a filter, which must divide the table along whole files. */
  public static Builder overwrite(Filter filter, Collection<ContentFile> files) {
    Builder builder = new Builder(Kind.OVERWRITE).add(files);
    builder.deleteWhere = filter;
    return builder;
  }

  /** Deletes by metadata alone; with {@link Truth#TRUE}, truncates. */
  public static Builder deleteWhere(Filter filter) {
    return overwrite(filter, List.of());
  }

  /** Replaces the partitions that these files are in. See {@link Overlap} for older specs. */
  public static Builder replacePartitions(Collection<ContentFile> files) {
    Builder builder = new Builder(Kind.REPLACE_PARTITIONS).add(files);
    files.forEach(file -> builder.replacedPartitions.add(file.partition()));
    return builder;
  }

  /**
   * A DELETE, UPDATE or MERGE in either mode: add its data and delete files, and remove the files
   * that it copied and the deletion vectors that it merged into new ones.
   */
  public static Builder changeRows(Read read) {
    return new Builder(Kind.CHANGE_ROWS).read(read);
  }

  /**
   * A compaction. New data keeps the age of the snapshot read, so that later equality deletes still
   * apply, and new delete files take the age of the newest that they replace.
   */
  public static Builder rewrite(
      Snapshot read, Collection<ContentFile> removed, Collection<ContentFile> added) {
    return new Builder(Kind.REWRITE)
        .read(Read.of(read, Truth.FALSE, Read.Isolation.SNAPSHOT))
        .remove(removed)
        .add(added)
        .dataSequenceNumber(read.sequenceNumber());
  }

  /** Replaces manifests by others that hold their live entries as existing ones. */
  public static Builder rewriteManifests(
      Collection<ManifestFile> removed, Collection<ManifestFile> added) {
    Builder builder = new Builder(Kind.REWRITE);
    builder.removedManifests = List.copyOf(removed);
    builder.addedManifests = List.copyOf(added);
    return builder;
  }

  /** The snapshot's operation, by which other writers decide what they must check. */
  String label() {
    boolean addsData = added.stream().anyMatch(ContentFile::isData);
    boolean onlyAddsData =
        addsData && removed.isEmpty() && added.stream().allMatch(ContentFile::isData);
    return switch (kind) {
      case APPEND -> Snapshot.APPEND;
      case REWRITE -> Snapshot.REPLACE;
      case REPLACE_PARTITIONS -> Snapshot.OVERWRITE;
      case OVERWRITE -> addsData ? Snapshot.OVERWRITE : Snapshot.DELETE;
      case CHANGE_ROWS ->
          onlyAddsData ? Snapshot.APPEND : addsData ? Snapshot.OVERWRITE : Snapshot.DELETE;
    };
  }

  /** The parts of an operation that its factory leaves open. */
  public static final class Builder {
    private final Kind kind;
    private final List<ContentFile> added = new ArrayList<>();
    private final List<ContentFile> removed = new ArrayList<>();
    private final Set<Partition> replacedPartitions = new HashSet<>();
    private final Set<String> referencedFiles = new HashSet<>();
    private final Map<String, String> summary = new LinkedHashMap<>();
    private String branch = Ref.MAIN;
    private @Nullable Read read;
    private Filter deleteWhere = Truth.FALSE;
    private @Nullable Long dataSequenceNumber;
    private List<ManifestFile> addedManifests = List.of();
    private List<ManifestFile> removedManifests = List.of();
    private boolean stageOnly;
    private @Nullable Marker marker;

    private Builder(Kind kind) {
      this.kind = kind;
    }

    /** A branch that does not exist starts from main. */
    public Builder branch(String name) {
      branch = name;
      return this;
    }

    /** Says that the result depends on the table's own rows; null for a blind write. */
    public Builder read(@Nullable Read rows) {
      read = rows;
      return this;
    }

    public Builder add(Collection<ContentFile> files) {
      added.addAll(files);
      return this;
    }

    public Builder remove(Collection<ContentFile> files) {
      removed.addAll(files);
      return this;
    }

    public Builder referencing(Collection<String> dataFiles) {
      referencedFiles.addAll(dataFiles);
      return this;
    }

    /** Null gives the added data the commit's own sequence number. */
    public Builder dataSequenceNumber(@Nullable Long number) {
      dataSequenceNumber = number;
      return this;
    }

    public Builder stageOnly(boolean staged) {
      stageOnly = staged;
      return this;
    }

    /** Adds to the snapshot's summary, whose standard counts cannot be overridden. */
    public Builder summary(Map<String, String> properties) {
      summary.putAll(properties);
      return this;
    }

    public Builder marker(@Nullable Marker once) {
      marker = once;
      return this;
    }

    public Operation build() {
      return new Operation(
          kind,
          branch,
          read,
          List.copyOf(added),
          List.copyOf(removed),
          deleteWhere,
          Set.copyOf(replacedPartitions),
          Set.copyOf(referencedFiles),
          dataSequenceNumber,
          addedManifests,
          removedManifests,
          stageOnly,
          Collections.unmodifiableMap(new LinkedHashMap<>(summary)),
          marker);
    }
  }
}

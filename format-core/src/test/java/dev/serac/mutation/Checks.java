package dev.serac.mutation;

import static dev.serac.mutation.Mutant.replacing;

import java.util.stream.Stream;

/** Every check that keeps concurrent commits apart, each as the mutant that lacks it. */
final class Checks {
  private static final String CONFLICTS = "commit/Conflicts";
  private static final String REMOVALS = "commit/Removals";
  private static final String PRECONDITIONS = "commit/Preconditions";
  private static final String PUBLICATIONS = "commit/Publications";
  private static final String WRITER = "commit/SnapshotWriter";
  private static final String REST = "catalog/rest/CommitRequest";
  private static final String FOLDER = "catalog/file/TableFolder";
  private static final String EXPIRY = "maintain/expire/Expiry";

  private Checks() {}

  static Stream<Mutant> all() {
    Stream<Mutant> whole =
        Stream.of(CONFLICTS, REMOVALS, PRECONDITIONS, PUBLICATIONS, WRITER)
            .flatMap(Mutant::withoutEachThrow);
    return Stream.of(whole, ofRows(), ofFiles(), ofMetadata(), ofCatalogs())
        .flatMap(checks -> checks);
  }

  private static Stream<Mutant> ofRows() {
    return Stream.of(
        replacing("new rows", CONFLICTS, "newRows && adds", "false"),
        replacing("deleted rows", CONFLICTS, "deletedRows && deletes", "false"),
        replacing("rows that were read", CONFLICTS, "read.filter()", "Truth.FALSE"),
        replacing("rows that are overwritten", CONFLICTS, ", erased);", ");"),
        replacing("rows of a replaced table", CONFLICTS, "replacesTable ?", "false ?"),
        replacing(
            "equality deletes of copies with a new age",
            CONFLICTS,
            "age != null && age < delete.dataSequenceNumber()",
            "true"),
        replacing(
            "equality deletes of copies in another spec",
            CONFLICTS,
            "!metadata.spec(specId).isPartitioned()",
            "true"),
        replacing(
            "position deletes of copies",
            CONFLICTS,
            "delete.file().content() == ContentFile.Content.EQUALITY_DELETES",
            "true"));
  }

  private static Stream<Mutant> ofFiles() {
    return Stream.of(
        replacing("new deletes in removed files", REMOVALS, "changed::add", "entry -> {}"),
        replacing(
            "new deletes in files deleted from",
            REMOVALS,
            "changed.addAll(found.referenced());",
            ""),
        replacing(
            "removed files are live", REMOVALS, "new HashSet<>(namedData)", "new HashSet<>()"),
        replacing("files that deletes name are live", REMOVALS, "referenced.add(target);", ""),
        replacing(
            "files that shared deletes cover are live",
            REMOVALS,
            "new HashSet<>(operation.referencedFiles())",
            "new HashSet<>()"));
  }

  private static Stream<Mutant> ofMetadata() {
    return Stream.of(
        replacing(
            "types in an overwrite's filter",
            PRECONDITIONS,
            "operation.deleteWhere().fieldIds()",
            ""),
        replacing("types in a read's filter", PRECONDITIONS, "operation.read() != null", "false"),
        replacing("types of partitions", PRECONDITIONS, "fieldIds.add(field.sourceId())", "{}"),
        replacing(
            "manifests of an older format",
            PRECONDITIONS,
            "rewritesManifests && upgraded",
            "false"),
        replacing("copies without row ids", PRECONDITIONS, "&& numbered", "&& false"),
        replacing(
            "a published wap.id",
            PUBLICATIONS,
            "wapId.equals(earlier.get(PUBLISHED_WAP_ID))",
            "false"),
        replacing(
            "a fast-forwarded wap.id", PUBLICATIONS, "wapId.equals(earlier.get(WAP_ID))", "false"),
        replacing(
            "a picked snapshot", PUBLICATIONS, "sourceId.equals(earlier.get(SOURCE_ID))", "false"),
        replacing(
            "an ancestor as the source",
            PUBLICATIONS,
            "sourceId.equals(Long.toString(ancestor.id()))",
            "false"),
        replacing("a transaction's marker", "commit/Committer", "marker.isIn(latest)", "false"));
  }

  private static Stream<Mutant> ofCatalogs() {
    return Stream.of(
        replacing(
            "a refusal of a commit that landed",
            "commit/CommitLoop",
            "Fate.of(proposal, found.get()) == Fate.LANDED",
            "false"),
        replacing(
            "a commit that landed and expired",
            "commit/Fate",
            "version -> showsIn(version, proposal)",
            "version -> false"),
        replacing(
            "a request that can still land",
            "commit/Fate",
            "latest.catalog().rulesOut(proposal, now)",
            "true"),
        replacing(
            "REST: the branch is unchanged", REST, "all.add(refUnchanged(base, set.name()));", ""),
        replacing(
            "REST: the parent is still a head", REST, "!movesExistingRef(base, changes)", "false"),
        replacing("REST: the layout is unchanged", REST, "change.changesLayout()", "false"),
        replacing(
            "REST: expiry's refs are unchanged",
            REST,
            "if (removesWhatRefsMayUse(change))",
            "if (false)"),
        replacing(
            "REST: a cherry-pick's source is there",
            WRITER,
            "changes.addAll(Publications.pinSource(metadata, operation.summary()));",
            ""),
        replacing("REST: expiry dropped no ref", EXPIRY, "checkNoRefWasLost(planned, after);", ""),
        replacing("expiry looks again", EXPIRY, "released.spareLateArrivals();", ""),
        replacing("files: the table is still there", FOLDER, "!isStillThere(base)", "false"),
        replacing("files: the name was not pruned", FOLDER, "!isNewest(file)", "false"),
        replacing("files: the hint is not at a gap", FOLDER, "!prunes(version)", "true"));
  }
}

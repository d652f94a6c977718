package dev.serac.sql.procedure;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every procedure. */
public final class Procedures {
  private static final List<Procedure> ALL =
      Stream.of(
              SnapshotProcedures.ALL,
              ImportProcedures.ALL,
              ChangelogProcedure.ALL,
              CompactionProcedures.ALL,
              CleanupProcedures.ALL,
              MetadataProcedures.ALL)
          .flatMap(List::stream)
          .sorted(Comparator.comparing(Procedure::name))
          .toList();

  private Procedures() {}

  public static Optional<Procedure> find(String name) {
    return ALL.stream().filter(procedure -> procedure.name().equalsIgnoreCase(name)).findFirst();
  }

  public static List<String> names() {
    return ALL.stream().map(Procedure::name).toList();
  }
}

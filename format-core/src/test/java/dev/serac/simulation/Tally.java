package dev.serac.simulation;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** How often schedules reached each outcome and each fault. */
final class Tally {
  private final Map<String, Map<Object, Long>> tables = new TreeMap<>();

  void count(Service.Kind catalog, Statement statement) {
    add("statement " + statement.action, statement.ending);
    if (statement.landings > 0) {
      add("statement " + statement.action, "landed");
    }
    boolean isOneCommit =
        statement.intent instanceof Intent.Write
            || statement.intent instanceof Intent.Edit
            || statement.intent instanceof Intent.Pick;
    if (isOneCommit) {
      String absent =
          statement.ending == Statement.Ending.ACKNOWLEDGED ? " in force already" : " absent";
      add("commits " + catalog, statement.ending + (statement.landings > 0 ? " landed" : absent));
    }
  }

  void count(String verb, Fault fault) {
    add("call " + verb, fault);
  }

  private void add(String row, Object column) {
    tables.computeIfAbsent(row, absent -> new TreeMap<>()).merge(column.toString(), 1L, Long::sum);
  }

  /** What happened at least once to a kind of statement, commit or call. */
  Set<Object> reached(String row) {
    return tables.getOrDefault(row, Map.of()).keySet();
  }

  @Override
  public String toString() {
    return tables.entrySet().stream().map(Object::toString).collect(Collectors.joining("\n"));
  }
}

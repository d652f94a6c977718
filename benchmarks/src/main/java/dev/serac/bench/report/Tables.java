package dev.serac.bench.report;

import dev.serac.bench.engine.Engine;
import dev.serac.bench.report.Comparison.Verdict;
import dev.serac.bench.suite.Suite;
import dev.serac.bench.suite.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Reports as Markdown. A ratio below 1 is in bold. */
public final class Tables {
  private static final List<Engine> PEERS = List.of(Engine.ICEBERG, Engine.DELTA, Engine.PARQUET);

  private final StringBuilder out = new StringBuilder();

  private Tables() {}

  /** A table of times for each suite, then one of the files that were written. */
  public static String full(Report report) {
    Tables tables = new Tables();
    report.rows().forEach(tables::times);
    tables.files(
        report.rows().values().stream()
            .flatMap(List::stream)
            .filter(row -> row.own().files() > 0 && row.verdict() != Verdict.FLOOR)
            .toList());
    return tables.out.toString();
  }

  /** A table for each suite, with a column of ratios for each report's scale. */
  public static String byScale(List<Report> reports) {
    Tables tables = new Tables();
    for (Suite suite : Suite.values()) {
      tables.ratios(suite, reports);
    }
    return tables.out.toString();
  }

  private void times(Suite suite, List<Comparison> rows) {
    header(
        suite.title() + ", seconds",
        List.of("Serac", "Iceberg", "Delta", "Parquet", "Ratio", "Target"));
    for (Comparison row : rows) {
      List<String> cells = new ArrayList<>();
      Stream.concat(Stream.of(row.serac()), PEERS.stream())
          .map(row.results()::get)
          .forEach(result -> cells.add(result == null ? "" : format("%.3f", result.median())));
      cells.add(ratio(row));
      cells.add(target(row));
      line(row.title(), cells);
    }
  }

  private void files(List<Comparison> rows) {
    if (!rows.isEmpty()) {
      header(
          "Written", List.of("Serac's files", "Iceberg's", "Serac's bytes", "Against Iceberg's"));
    }
    for (Comparison row : rows) {
      Result own = row.own();
      Result peer = row.results().get(Engine.ICEBERG);
      line(
          row.title(),
          List.of(
              format("%,d", own.files()),
              peer == null ? "" : format("%,d", peer.files()),
              format("%,d", own.bytes()),
              peer == null ? "" : format("%+.1f%%", 100.0 * own.bytes() / peer.bytes() - 100)));
    }
  }

  private void ratios(Suite suite, List<Report> reports) {
    List<List<Comparison>> columns =
        reports.stream().map(report -> report.rows().getOrDefault(suite, List.of())).toList();
    List<Workload> order = Suite.all();
    List<String> titles =
        columns.stream()
            .flatMap(List::stream)
            .filter(row -> row.ratio().isPresent())
            .sorted(Comparator.comparing(row -> order.indexOf(row.workload())))
            .map(Comparison::title)
            .distinct()
            .toList();
    if (!titles.isEmpty()) {
      header(suite.title() + ", ratio at scale", reports.stream().map(Report::scale).toList());
    }
    for (String title : titles) {
      line(title, columns.stream().map(rows -> ratio(title, rows)).toList());
    }
  }

  private static String ratio(String title, List<Comparison> rows) {
    return rows.stream()
        .filter(row -> row.title().equals(title))
        .map(Tables::ratio)
        .findAny()
        .orElse("");
  }

  private static String ratio(Comparison row) {
    String pattern = row.verdict() == Verdict.SLOWER ? "**%.2fx**" : "%.2fx";
    return row.ratio().isPresent() ? format(pattern, row.ratio().getAsDouble()) : "";
  }

  private static String target(Comparison row) {
    if (row.ratio().isEmpty() || row.verdict() == Verdict.FLOOR) {
      return "";
    }
    return format("%.1fx", row.workload().target())
        + (row.verdict() == Verdict.MET ? "" : ", missed");
  }

  private void header(String subject, List<String> columns) {
    out.append('\n');
    line(subject, columns);
    out.append("|---|").append("--:|".repeat(columns.size())).append('\n');
  }

  private void line(String title, List<String> cells) {
    out.append("| ").append(title).append(" |");
    cells.forEach(cell -> out.append(cell.isEmpty() ? " |" : " " + cell + " |"));
    out.append('\n');
  }

  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}

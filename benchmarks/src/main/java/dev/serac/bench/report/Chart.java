package dev.serac.bench.report;

import static dev.serac.bench.report.Tables.format;

import dev.serac.bench.report.Comparison.Verdict;
import dev.serac.bench.suite.Suite;
import java.util.List;
import org.apache.commons.text.StringEscapeUtils;

/** Draws each ratio as a bar from 1x on a logarithmic axis, so that a loss points left. */
public final class Chart {
  private static final int WIDTH = 900;
  private static final int MARGIN = 12;
  private static final int ROW_HEIGHT = 17;
  private static final int PARITY_X = 470;
  private static final int PIXELS_PER_DOUBLING = 62;
  private static final double LOWEST = 0.5;
  private static final double HIGHEST = 64;

  private final StringBuilder svg = new StringBuilder();
  private int top = 62;

  private Chart() {}

  public static String draw(Report report) {
    Chart chart = new Chart();
    chart.legend();
    report.rows().forEach(chart::panel);
    return format(
        """
        <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">
        <rect width="100%%" height="100%%" fill="white"/>
        <text x="%d" y="22" font-size="15" font-weight="bold">Serac's speed over the faster of Apache Iceberg and Delta Lake, at scale %s</text>
        %s</svg>
        """,
        WIDTH, chart.top, MARGIN, report.scale(), chart.svg);
  }

  private void legend() {
    int x = MARGIN;
    for (Verdict verdict : Verdict.values()) {
      String label =
          switch (verdict) {
            case MET -> "Meets its target";
            case MISSED -> "Faster, under target";
            case SLOWER -> "Slower";
            case FLOOR -> "Spark alone";
          };
      svg.append(
          format(
              "<path d=\"M%d 42h12\" stroke=\"%s\" stroke-width=\"12\"/><text x=\"%d\" y=\"46\">%s</text>\n",
              x, colour(verdict), x + 18, label));
      x += 44 + 7 * label.length();
    }
    svg.append(
        format(
            "<path d=\"M%d 35v14\" stroke=\"black\" stroke-width=\"2\"/><text x=\"%d\" y=\"46\">Target</text>\n",
            x, x + 8));
  }

  private void panel(Suite suite, List<Comparison> all) {
    List<Comparison> rows = all.stream().filter(row -> row.ratio().isPresent()).toList();
    top += ROW_HEIGHT;
    svg.append(
        format(
            "<text x=\"%d\" y=\"%d\" font-size=\"14\" font-weight=\"bold\">%s</text>\n",
            MARGIN, top, suite.title()));
    for (double ratio = LOWEST; ratio <= HIGHEST; ratio *= 2) {
      svg.append(
          format(
              """
              <path d="M%1$d %2$dv%3$d" stroke="%4$s"/><text x="%1$d" y="%5$d" text-anchor="middle" fill="#555">%6$sx</text>
              """,
              position(ratio),
              top + 6,
              rows.size() * ROW_HEIGHT,
              ratio == 1 ? "#555" : "#ddd",
              top,
              format(ratio < 1 ? "%.1f" : "%.0f", ratio)));
    }
    top += 6;
    rows.forEach(this::bar);
    top += MARGIN;
  }

  private void bar(Comparison row) {
    double ratio = row.ratio().orElseThrow();
    int end = position(ratio);
    int target = position(row.workload().target());
    svg.append(
        format(
            """
            <g transform="translate(0 %d)"%s><text x="%d" y="13" text-anchor="end">%s</text>\
            <path d="M%d 9H%d" stroke="%s" stroke-width="12"/>%s<text x="%d" y="13">%sx</text></g>
            """,
            top,
            row.verdict() == Verdict.SLOWER
                ? " font-weight=\"bold\" fill=\"" + colour(Verdict.SLOWER) + "\""
                : "",
            position(LOWEST) - 8,
            StringEscapeUtils.escapeXml10(row.title()),
            PARITY_X,
            end,
            colour(row.verdict()),
            target == PARITY_X
                ? ""
                : format("<path d=\"M%d 2v14\" stroke=\"black\" stroke-width=\"2\"/>", target),
            Math.max(end, target) + 6,
            format(ratio < 10 ? "%.2f" : "%.0f", ratio)));
    top += ROW_HEIGHT;
  }

  private static String colour(Verdict verdict) {
    return switch (verdict) {
      case MET -> "#2b7bba";
      case MISSED -> "#e69f00";
      case SLOWER -> "#c1121f";
      case FLOOR -> "#aaa";
    };
  }

  private static int position(double ratio) {
    double doublings = Math.log(Math.max(LOWEST, Math.min(HIGHEST, ratio))) / Math.log(2);
    return PARITY_X + (int) Math.round(doublings * PIXELS_PER_DOUBLING);
  }
}

package dev.serac.bench;

import java.util.List;
import java.util.Locale;
import org.apache.commons.text.StringEscapeUtils;

/** Draws each ratio as a bar from 1x on a logarithmic axis, so that a loss points left. */
final class Chart {
  private static final int WIDTH = 900;
  private static final int ROW_HEIGHT = 22;
  private static final int TOP = 56;
  private static final int PARITY_X = 420;
  private static final int PIXELS_PER_DOUBLING = 56;
  private static final double LOWEST = 0.5;
  private static final double HIGHEST = 128;

  private Chart() {}

  static String draw(List<Comparison> all) {
    List<Comparison> rows = all.stream().filter(row -> row.ratio().isPresent()).toList();
    int height = TOP + rows.size() * ROW_HEIGHT + 8;
    StringBuilder svg = new StringBuilder();
    svg.append(
        String.format(
            Locale.ROOT,
            """
            <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">
            <rect width="100%%" height="100%%" fill="white"/>
            <text x="12" y="22" font-size="14">Serac's speed over the faster of Apache Iceberg and Delta Lake. A tick marks the target.</text>
            """,
            WIDTH,
            height));
    for (int ratio = 1; ratio <= HIGHEST; ratio *= 2) {
      svg.append(
          String.format(
              Locale.ROOT,
              """
              <path d="M%1$d %2$dV%3$d" stroke="#ddd"/>
              <text x="%1$d" y="%4$d" text-anchor="middle" fill="#666">%5$dx</text>
              """,
              position(ratio),
              TOP - 4,
              height - 8,
              TOP - 10,
              ratio));
    }
    for (int i = 0; i < rows.size(); i++) {
      svg.append(bar(rows.get(i), TOP + i * ROW_HEIGHT));
    }
    return svg.append("</svg>\n").toString();
  }

  private static String bar(Comparison row, int top) {
    double ratio = row.ratio().orElseThrow();
    int end = position(ratio);
    int target = position(row.workload().target());
    return String.format(
        Locale.ROOT,
        """
        <g transform="translate(0 %d)">
        <text x="12" y="12">%s</text>
        <path d="M%d 8H%d" stroke="%s" stroke-width="14"/>
        <path d="M%d -1v18" stroke="black" stroke-width="2"/>
        <text x="%d" y="12">%.1fx</text>
        </g>
        """,
        top,
        StringEscapeUtils.escapeXml10(row.title()),
        PARITY_X,
        end,
        row.meetsTarget() ? "#2b7bba" : "#e69f00",
        target,
        Math.max(end, target) + 6,
        ratio);
  }

  private static int position(double ratio) {
    double doublings = Math.log(Math.max(LOWEST, Math.min(HIGHEST, ratio))) / Math.log(2);
    return PARITY_X + (int) Math.round(doublings * PIXELS_PER_DOUBLING);
  }
}

package dev.serac.bench.suite;

import static dev.serac.bench.engine.Step.query;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.serac.bench.engine.Fixture;
import dev.serac.bench.engine.Step;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;

/** The 22 TPC-H queries, whose text comes with the data generator. */
final class TpchWorkloads {
  private static final Fixture TABLES =
      Fixture.of(
          "tpch",
          TpchTable.getTables().stream()
              .map(table -> Fixtures.load(table.getTableName()))
              .reduce(Step.NOTHING, Step::then));

  static final List<Workload> ALL =
      IntStream.rangeClosed(1, 22).mapToObj(TpchWorkloads::workload).toList();

  private TpchWorkloads() {}

  private static Workload workload(int number) {
    return new Workload(
        "tpch.q%02d".formatted(number),
        "Q" + number,
        1,
        Pace.LONG_QUERY,
        Engines.WRITERS,
        TABLES,
        session -> query(text(number, session.scale())).run(session));
  }

  /** Trino's text, in Spark's dialect. */
  private static String text(int number, double scale) throws IOException {
    String sql = IOUtils.resourceToString("/io/trino/tpch/queries/q" + number + ".sql", UTF_8);
    return switch (number) {
      case 6 -> sql.replaceAll("decimal '(.*?)'", "$1");
      // TPC-H divides this fraction by the scale factor.
      case 11 -> sql.replace("0.0001", "0.0001 / " + scale);
      // The query tests two sums for equality, which doubles pass only when rounded.
      case 15 ->
          sql.replace("CREATE OR REPLACE VIEW revenue AS", "WITH revenue AS (")
              .replace("l_suppkey;", "l_suppkey)")
              .replaceFirst("(sum.*) AS total_revenue", "round($1, 4) AS total_revenue");
      default -> sql;
    };
  }
}

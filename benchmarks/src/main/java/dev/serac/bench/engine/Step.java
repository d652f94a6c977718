package dev.serac.bench.engine;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.Row;

/** Something that an engine does. Its answer is a flat list of values that all engines share. */
@FunctionalInterface
public interface Step {
  Step NOTHING = session -> List.of();

  List<String> run(Session session) throws IOException;

  /** A query, whose cells are the answer. */
  static Step query(String sql) {
    return session -> {
      List<String> cells = new ArrayList<>();
      for (Row row : session.sql(sql).collectAsList()) {
        for (int i = 0; i < row.size(); i++) {
          cells.add(String.valueOf(row.get(i)));
        }
      }
      return cells;
    };
  }

  /** A command, whose output differs between engines and is ignored. */
  static Step execute(String sql) {
    return perform(session -> session.sql(sql));
  }

  /** A query whose rows are all produced, and thrown away. */
  static Step scan(String sql) {
    return perform(session -> session.sql(sql).write().format("noop").mode("append").save());
  }

  /** Java code with no answer. */
  static Step perform(Action action) {
    return session -> {
      action.run(session);
      return List.of();
    };
  }

  default Step then(Step next) {
    return session -> {
      List<String> answer = new ArrayList<>(run(session));
      answer.addAll(next.run(session));
      return answer;
    };
  }

  default Step times(ToLongFunction<Session> count) {
    return perform(
        session -> {
          for (long i = count.applyAsLong(session); i > 0; i--) {
            run(session);
          }
        });
  }

  /** This step, but another for an engine that words it differently. */
  default Step except(Engine engine, Step instead) {
    return session -> (session.engine() == engine ? instead : this).run(session);
  }

  /** The body of {@link #perform}. */
  @FunctionalInterface
  interface Action {
    void run(Session session) throws IOException;
  }
}

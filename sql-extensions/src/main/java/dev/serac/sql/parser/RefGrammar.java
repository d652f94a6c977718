package dev.serac.sql.parser;

import dev.serac.spark.convert.syntax.Tokens;
import dev.serac.sql.statement.DropRef;
import dev.serac.sql.statement.PutRef;
import dev.serac.sql.statement.PutRef.Mode;
import dev.serac.sql.statement.PutRef.Retention;
import dev.serac.sql.statement.RefName;
import dev.serac.sql.statement.TableEdit;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The clauses that create, replace and drop branches and tags. */
final class RefGrammar {
  private RefGrammar() {}

  static TableEdit read(Tokens tokens) {
    if (tokens.accept("DROP")) {
      boolean isBranch = isBranch(tokens);
      boolean ifExists = tokens.accept("IF", "EXISTS");
      return new DropRef(new RefName(isBranch, tokens.identifier()), ifExists);
    }
    Mode mode = Mode.REPLACE;
    if (tokens.accept("CREATE", "OR", "REPLACE")) {
      mode = Mode.CREATE_OR_REPLACE;
    } else if (tokens.accept("CREATE")) {
      mode = Mode.CREATE;
    } else {
      tokens.expect("REPLACE");
    }
    boolean isBranch = isBranch(tokens);
    if (mode == Mode.CREATE && tokens.accept("IF", "NOT", "EXISTS")) {
      mode = Mode.CREATE_IF_NOT_EXISTS;
    }
    RefName ref = new RefName(isBranch, tokens.identifier());
    String version = tokens.accept("AS", "OF", "VERSION") ? version(tokens) : null;
    return new PutRef(ref, mode, version, retention(tokens, isBranch));
  }

  private static boolean isBranch(Tokens tokens) {
    if (tokens.accept("TAG")) {
      return false;
    }
    if (tokens.accept("BRANCH")) {
      return true;
    }
    throw tokens.expected("BRANCH or TAG");
  }

  private static String version(Tokens tokens) {
    return tokens.atInteger()
        ? Long.toString(tokens.integer(Long.MIN_VALUE, Long.MAX_VALUE))
        : tokens.string();
  }

  private static Retention retention(Tokens tokens, boolean isBranch) {
    Long refMillis = tokens.accept("RETAIN") ? millis(tokens) : null;
    if (!isBranch || !tokens.accept("WITH", "SNAPSHOT", "RETENTION")) {
      return new Retention(refMillis, null, null);
    }
    if (!tokens.at(1, "SNAPSHOTS")) {
      return new Retention(refMillis, null, millis(tokens));
    }
    int snapshots = (int) tokens.integer(1, Integer.MAX_VALUE);
    tokens.expect("SNAPSHOTS");
    return new Retention(refMillis, snapshots, tokens.atInteger() ? millis(tokens) : null);
  }

  private static Long millis(Tokens tokens) {
    long amount = tokens.integer(1, Integer.MAX_VALUE);
    for (TimeUnit unit : List.of(TimeUnit.DAYS, TimeUnit.HOURS, TimeUnit.MINUTES)) {
      String plural = unit.name();
      if (tokens.accept(plural) || tokens.accept(plural.substring(0, plural.length() - 1))) {
        return unit.toMillis(amount);
      }
    }
    throw tokens.expected("DAYS, HOURS or MINUTES");
  }
}

package dev.serac.sql.parser;

import dev.serac.spark.convert.SparkTransforms;
import dev.serac.spark.convert.SparkTransforms.Applied;
import dev.serac.spark.convert.syntax.Orderings;
import dev.serac.spark.convert.syntax.Tokens;
import dev.serac.sql.statement.EditIdentifiers;
import dev.serac.sql.statement.EditPartitioning;
import dev.serac.sql.statement.SetWriteOrder;
import dev.serac.sql.statement.TableEdit;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.jspecify.annotations.Nullable;

/** What may follow {@code ALTER TABLE name}. */
final class AlterGrammar {
  /** No statement of Spark's continues with any of these. */
  private static final List<String[]> OPENINGS =
      Stream.of(
              "ADD PARTITION FIELD",
              "DROP PARTITION FIELD",
              "REPLACE PARTITION FIELD",
              "SET IDENTIFIER FIELDS",
              "DROP IDENTIFIER FIELDS",
              "WRITE",
              "CREATE",
              "REPLACE BRANCH",
              "REPLACE TAG",
              "DROP BRANCH",
              "DROP TAG")
          .map(words -> words.split(" "))
          .toList();

  private AlterGrammar() {}

  static boolean startsAt(Tokens tokens, int skipped) {
    return OPENINGS.stream().anyMatch(words -> tokens.at(skipped, words));
  }

  static TableEdit read(Tokens tokens) {
    if (tokens.accept("ADD", "PARTITION", "FIELD")) {
      return new EditPartitioning(null, transform(tokens), alias(tokens));
    }
    if (tokens.accept("DROP", "PARTITION", "FIELD")) {
      return new EditPartitioning(transform(tokens), null, null);
    }
    if (tokens.accept("REPLACE", "PARTITION", "FIELD")) {
      Applied dropped = transform(tokens);
      tokens.expect("WITH");
      return new EditPartitioning(dropped, transform(tokens), alias(tokens));
    }
    if (tokens.accept("SET", "IDENTIFIER", "FIELDS")) {
      return new EditIdentifiers(false, tokens.separatedBy(",", tokens::name));
    }
    if (tokens.accept("DROP", "IDENTIFIER", "FIELDS")) {
      return new EditIdentifiers(true, tokens.separatedBy(",", tokens::name));
    }
    return tokens.accept("WRITE") ? writeOrder(tokens) : RefGrammar.read(tokens);
  }

  private static Applied transform(Tokens tokens) {
    return SparkTransforms.fromSpark(Orderings.transform(tokens));
  }

  private static @Nullable String alias(Tokens tokens) {
    return tokens.accept("AS") ? tokens.identifier() : null;
  }

  /** The distribution may come before or after the order. */
  private static TableEdit writeOrder(Tokens tokens) {
    boolean byPartition = distribution(tokens);
    List<SortOrder> keys = List.of();
    String mode = null;
    if (tokens.accept("UNORDERED")) {
      mode = "none";
    } else if (tokens.accept("LOCALLY", "ORDERED", "BY")) {
      keys = Orderings.sortKeys(tokens);
    } else if (tokens.accept("ORDERED", "BY")) {
      keys = Orderings.sortKeys(tokens);
      mode = "range";
    } else if (!byPartition) {
      throw tokens.expected("[LOCALLY] ORDERED BY, UNORDERED or DISTRIBUTED BY PARTITION");
    }
    return new SetWriteOrder(keys, byPartition || distribution(tokens) ? "hash" : mode);
  }

  private static boolean distribution(Tokens tokens) {
    return tokens.accept("DISTRIBUTED", "BY", "PARTITION");
  }
}

package dev.serac.sql.parser;

import dev.serac.spark.ResolvedName;
import dev.serac.spark.convert.syntax.Tokens;
import dev.serac.sql.procedure.Parameter;
import dev.serac.sql.procedure.Procedure;
import dev.serac.sql.procedure.Procedures;
import dev.serac.sql.statement.CallProcedure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/** Reads a procedure's arguments: first any positional ones, then any named ones. */
final class CallGrammar {
  private final Tokens tokens;
  private final Procedure procedure;
  private final Map<Parameter<?>, Expression> arguments = new LinkedHashMap<>();
  private boolean named;

  private CallGrammar(Tokens tokens, Procedure procedure) {
    this.tokens = tokens;
    this.procedure = procedure;
  }

  static ParsedStatement read(Tokens tokens, ResolvedName name) {
    String[] namespace = name.identifier().namespace();
    Procedure procedure =
        Procedures.find(name.identifier().name())
            .filter(found -> namespace.length == 1 && namespace[0].equalsIgnoreCase("system"))
            .orElseThrow(
                () ->
                    tokens.error(
                        "There is no procedure %s. Those in %s.system are %s."
                            .formatted(name, name.catalog().name(), Procedures.names())));
    Map<Parameter<?>, Expression> arguments = new CallGrammar(tokens, procedure).arguments();
    return new ParsedStatement(
        new CallProcedure(name.serac(), procedure, List.copyOf(arguments.keySet())),
        List.copyOf(arguments.values()));
  }

  private Map<Parameter<?>, Expression> arguments() {
    tokens.expect("(");
    if (!tokens.at(0, ")")) {
      do {
        arguments.put(nextParameter(), constant());
      } while (tokens.accept(","));
    }
    if (!tokens.at(0, ")")) {
      throw tokens.expected("a comma or a closing parenthesis");
    }
    for (Parameter<?> parameter : procedure.parameters()) {
      if (parameter.isRequired() && !arguments.containsKey(parameter)) {
        throw misuse("The argument " + parameter.name() + " is missing.");
      }
    }
    tokens.expect(")");
    return arguments;
  }

  private Parameter<?> nextParameter() {
    if (tokens.at(1, "=>")) {
      named = true;
      String name = tokens.identifier();
      Parameter<?> parameter =
          procedure
              .parameter(name)
              .orElseThrow(() -> misuse("There is no parameter " + name + "."));
      if (arguments.containsKey(parameter)) {
        throw misuse("The argument " + parameter.name() + " is given twice.");
      }
      tokens.expect("=>");
      return parameter;
    }
    if (tokens.at(1, "=")) {
      throw misuse("Write => between a parameter's name and its value.");
    }
    if (named) {
      throw misuse("An argument without a name cannot follow a named one.");
    }
    if (arguments.size() == procedure.parameters().size()) {
      throw misuse("There are too many arguments.");
    }
    return procedure.parameters().get(arguments.size());
  }

  private Expression constant() {
    Expression argument = tokens.expression();
    if (argument.containsPattern(TreePattern.PLAN_EXPRESSION())) {
      throw misuse("An argument must be a constant, and cannot hold a subquery.");
    }
    return argument;
  }

  private RuntimeException misuse(String problem) {
    return tokens.error(problem + " The signature is " + procedure + ".");
  }
}

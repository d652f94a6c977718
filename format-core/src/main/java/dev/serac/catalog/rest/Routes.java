package dev.serac.catalog.rest;

import dev.serac.catalog.TableName;
import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The paths of a catalog's resources. */
final class Routes {
  private static final Pattern NOT_IN_A_PATH =
      Pattern.compile("[^\\w\\-.~!$&'()*+,;=:@/%]+|%(?!\\p{XDigit}{2})");

  private final String root;
  private final String separator;

  Routes(Settings settings) {
    this.root =
        settings.findText("prefix").map(prefix -> "v1/" + escape(prefix) + "/").orElse("v1/");
    this.separator = escape(settings.text("namespace-separator", "%1F"));
  }

  /** Servers send these settings already encoded, and users may not. */
  private static String escape(String setting) {
    return NOT_IN_A_PATH
        .matcher(setting)
        .replaceAll(run -> Matcher.quoteReplacement(Request.encode(run.group())));
  }

  String namespaces() {
    return root + "namespaces";
  }

  String namespace(List<String> levels) {
    return namespaces()
        + "/"
        + levels.stream().map(this::level).collect(Collectors.joining(separator));
  }

  private String level(String name) {
    String encoded = Request.encode(name);
    if (encoded.contains(separator)) {
      throw SeracException.invalid(
          "The catalog would take the namespace '%s' for a nested one. Use a name without its namespace-separator, %s.",
          name, separator);
    }
    return encoded;
  }

  /** A namespace as the value of a query parameter, before it is encoded. */
  String parameter(List<String> levels) {
    return String.join(URLDecoder.decode(separator, StandardCharsets.UTF_8), levels);
  }

  String tables(List<String> namespace) {
    return namespace(namespace) + "/tables";
  }

  String table(TableName table) {
    return tables(table.namespace()) + "/" + Request.encode(table.name());
  }

  String rename() {
    return root + "tables/rename";
  }
}

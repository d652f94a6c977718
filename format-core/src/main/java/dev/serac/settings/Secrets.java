package dev.serac.settings;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps the secrets in a catalog's settings out of messages that quote a server or a driver. */
public final class Secrets {
  /** Matches the name of any setting that may hold a secret. */
  public static final String NAMES =
      "(?i)secret|password|(token|credential)(?![\\w.-])|access[.-]key|sse\\.key|header\\.(?!x-iceberg-)";

  private static final Pattern NAME = Pattern.compile(NAMES);
  private static final Pattern IN_URL =
      Pattern.compile(
          "(?i)((?:password|pwd|secret|token)=)(?:\\{[^}]*}|[^&;\\s]+)"
              + "|(://[^/:@\\s]*:|jdbc:oracle:\\w+:[^/@\\s]*/)[^/\\s]+(?=@)");
  private static final String HIDDEN = "***";

  private Secrets() {}

  /** The text without any secret of these settings, nor one that is part of a URL. */
  public static String hide(Settings settings, String text) {
    List<String> secrets =
        settings.values().entrySet().stream()
            .filter(entry -> NAME.matcher(entry.getKey()).find())
            .flatMap(entry -> forms(entry.getValue().strip()))
            .filter(secret -> !secret.isEmpty())
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
    String safe = text;
    for (String secret : secrets) {
      safe = safe.replace(secret, HIDDEN);
    }
    return IN_URL.matcher(safe).replaceAll("$1$2" + HIDDEN);
  }

  /** A value, and the secret half of {@code id:secret} or {@code Bearer secret}. */
  private static Stream<String> forms(String value) {
    return Stream.of(value, value.replaceFirst("^[^: ]*[: ]", ""));
  }
}

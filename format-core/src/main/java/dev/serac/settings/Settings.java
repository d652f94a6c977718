package dev.serac.settings;

import dev.serac.error.SeracException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Typed access to properties and options. Values may have any letter case and stray spaces. */
public record Settings(Map<String, String> values) implements Serializable {
  public static final Settings EMPTY = new Settings(Map.of());

  public Settings {
    values = Map.copyOf(values);
  }

  /** These settings, with {@code overrides} taking precedence. */
  public Settings with(Map<String, String> overrides) {
    Map<String, String> merged = new HashMap<>(values);
    merged.putAll(overrides);
    return new Settings(merged);
  }

  /** The settings whose keys pass a test. */
  public Settings only(Predicate<String> keys) {
    Map<String, String> kept = new HashMap<>(values);
    kept.keySet().removeIf(keys.negate());
    return new Settings(kept);
  }

  public Optional<String> find(String key) {
    return Optional.ofNullable(values.get(key));
  }

  /** A value without stray spaces, unless it is blank. */
  public Optional<String> findText(String key) {
    return find(key).map(String::strip).filter(text -> !text.isEmpty());
  }

  /** A value that has no default; {@code expected} tells the user what to give. */
  public String require(String key, String expected) {
    return findText(key)
        .orElseThrow(() -> SeracException.invalid("%s is not set. Set it to %s.", key, expected));
  }

  public String text(String key, String fallback) {
    return values.getOrDefault(key, fallback);
  }

  /** The settings whose keys start with a prefix, without that prefix. */
  public Map<String, String> under(String prefix) {
    Map<String, String> found = new TreeMap<>();
    values.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()), value);
          }
        });
    return found;
  }

  public boolean flag(String key, boolean fallback) {
    return parse(
            key,
            "true or false",
            text ->
                switch (text.toLowerCase(Locale.ROOT)) {
                  case "true" -> true;
                  case "false" -> false;
                  default -> throw new IllegalArgumentException(text);
                })
        .orElse(fallback);
  }

  public Optional<Long> findLong(String key) {
    return parse(key, "a whole number", Long::valueOf);
  }

  public long longAtLeast(long minimum, String key, long fallback) {
    return number(key, minimum, Long.MAX_VALUE).orElse(fallback);
  }

  public int intAtLeast(int minimum, String key, int fallback) {
    return number(key, minimum, Integer.MAX_VALUE).map(Long::intValue).orElse(fallback);
  }

  /** A number above zero, which need not be whole. */
  public double positive(String key, double maximum, double fallback) {
    return parse(
            key,
            "a number above 0 and at most " + maximum,
            text -> {
              double value = Double.parseDouble(text);
              if (value > 0 && value <= maximum) {
                return value;
              }
              throw new IllegalArgumentException(text);
            })
        .orElse(fallback);
  }

  private Optional<Long> number(String key, long minimum, long maximum) {
    return parse(
        key,
        "a whole number from " + minimum + " to " + maximum,
        text -> {
          long value = Long.parseLong(text);
          if (value < minimum || value > maximum) {
            throw new IllegalArgumentException(text);
          }
          return value;
        });
  }

  /** Reads a constant such as {@code MERGE_ON_READ}, which users spell {@code merge-on-read}. */
  public <E extends Enum<E>> Optional<E> findChoice(String key, Class<E> choices) {
    String names = Arrays.stream(choices.getEnumConstants()).map(Enum::name).toList().toString();
    return parse(
        key,
        "one of " + names.toLowerCase(Locale.ROOT).replace('_', '-'),
        text -> Enum.valueOf(choices, text.toUpperCase(Locale.ROOT).replace('-', '_')));
  }

  public <E extends Enum<E>> E choice(String key, E fallback) {
    return findChoice(key, fallback.getDeclaringClass()).orElse(fallback);
  }

  /** Reads a value with a parser that throws {@link IllegalArgumentException} on bad text. */
  public <T> Optional<T> parse(String key, String expected, Function<String, T> parser) {
    try {
      return find(key).map(String::strip).map(parser);
    } catch (IllegalArgumentException e) {
      throw SeracException.invalid("%s is '%s'. Set it to %s.", key, values.get(key), expected)
          .causedBy(e);
    }
  }

  /**
   * Fails if a setting that Serac cannot honour is in use. A key that ends in a dot stands for all
   * the keys under it.
   */
  public void refuse(String remedy, String... keys) {
    for (String key : keys) {
      values.forEach(
          (name, value) -> {
            boolean named = key.endsWith(".") ? name.startsWith(key) : name.equals(key);
            if (named && !value.isBlank() && !value.strip().equalsIgnoreCase("false")) {
              throw SeracException.unsupported("Serac does not support %s. %s", name, remedy);
            }
          });
    }
  }

  /** Leaves the values out, since they may be secrets. */
  @Override
  public String toString() {
    return "Settings" + new TreeMap<>(values).keySet();
  }
}

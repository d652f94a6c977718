package dev.serac.bench.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * What one engine did on one workload.
 *
 * @param seconds each timed run
 * @param files the data and delete files that the first run added
 * @param bytes their size
 */
public record Result(List<Double> seconds, List<String> answer, long files, long bytes) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+(E-?\\d+)?");

  /** Sums of doubles depend on the order of the rows. */
  private static final double TOLERANCE = 1e-9;

  static Optional<Result> load(Path file) throws IOException {
    return Files.exists(file)
        ? Optional.of(JSON.readValue(file.toFile(), Result.class))
        : Optional.empty();
  }

  public void save(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    JSON.writeValue(file.toFile(), this);
  }

  public double median() {
    List<Double> sorted = seconds.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** The first place at which another's answer is not this one. */
  Optional<String> difference(Result other) {
    if (answer.size() != other.answer.size()) {
      return Optional.of(answer.size() + " values against " + other.answer.size());
    }
    return IntStream.range(0, answer.size())
        .filter(i -> !same(answer.get(i), other.answer.get(i)))
        .mapToObj(
            i -> "value " + (i + 1) + " is " + answer.get(i) + " against " + other.answer.get(i))
        .findFirst();
  }

  private static boolean same(String left, String right) {
    if (FRACTION.matcher(left).matches() && FRACTION.matcher(right).matches()) {
      double value = Double.parseDouble(left);
      return Math.abs(value - Double.parseDouble(right)) <= TOLERANCE * Math.abs(value);
    }
    return left.equals(right);
  }
}

package dev.serac.limits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.error.SeracException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Tries inputs in a JVM of 128 MB, and brings back how each one ended. */
final class ChildJvm {
  static final String SUCCEEDED = "succeeded";
  private static final String SEPARATOR = " => ";

  private ChildJvm() {}

  /** Runs a main class on some inputs, after a shell command such as {@code ulimit}. */
  static Map<String, String> run(String setUp, Class<?> main, List<String> inputs)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                setUp + " && exec \"$0\" \"$@\"",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:+UseG1GC",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(inputs);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("LC_ALL", "C");
    Process child = builder.start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8);
    assertThat(child.waitFor()).as(output).isZero();
    Map<String, String> endings = new HashMap<>();
    output
        .lines()
        .map(line -> line.split(SEPARATOR, 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> endings.put(parts[0], parts[1]));
    return endings;
  }

  /** The child's side. Anything thrown but a {@link SeracException} ends it. */
  static void tryEach(String[] inputs, Consumer<String> attempt) {
    for (String input : inputs) {
      String ending = SUCCEEDED;
      try {
        attempt.accept(input);
      } catch (SeracException e) {
        ending = e.kind() + " " + e.getMessage().replace('\n', ' ');
      }
      System.out.println(input + SEPARATOR + ending);
    }
  }
}

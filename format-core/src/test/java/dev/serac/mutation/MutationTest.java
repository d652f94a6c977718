package dev.serac.mutation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** Switches off each of the {@link Checks} in a copy of its source, and expects a test to fail. */
class MutationTest {
  private static final List<String> OF_CHECKS =
      List.of("commit.ConflictTest", "commit.OperationTest");
  private static final List<String> OF_SWAPS =
      List.of("simulation.SimulatedRestTest", "commit.CommitLoopTest");

  private final Launcher launcher =
      LauncherFactory.create(
          LauncherConfig.builder()
              .enableTestEngineAutoRegistration(false)
              .enableTestExecutionListenerAutoRegistration(false)
              .addTestEngines(new JupiterTestEngine())
              .build());

  @TempDir Path folder;

  @Test
  void everyListedCheckIsStillInTheSource() {
    assertThat(Checks.all().map(Mutant::source).distinct().count()).isEqualTo(Checks.all().count());
  }

  @Test
  @Tag("external")
  void noTestFailsForACopyThatIsUnchanged() throws Exception {
    assertThat(firstFailure(Mutant.replacing("none", "commit/Fate", "enum Fate", "enum Fate")))
        .isEmpty();
  }

  @ParameterizedTest
  @Tag("external")
  @MethodSource("dev.serac.mutation.Checks#all")
  void aTestFailsWithoutTheCheck(Mutant mutant) throws Exception {
    Optional<String> failed = firstFailure(mutant);
    System.out.println(mutant + ": " + failed.orElse("NO TEST FAILS"));
    assertThat(failed).as("a test that fails without %s", mutant).isPresent();
  }

  /** All of them, the likeliest to fail first. */
  private static List<String> suitesFor(Mutant mutant) {
    boolean ofSwap =
        !mutant
            .file()
            .matches("commit/(Conflicts|Removals|Preconditions|Publications|SnapshotWriter)");
    return (ofSwap ? Stream.of(OF_SWAPS, OF_CHECKS) : Stream.of(OF_CHECKS, OF_SWAPS))
        .flatMap(List::stream)
        .toList();
  }

  /** A parameterized test takes longer than all the others. */
  private static List<Method> testsOf(Class<?> suite) {
    return AnnotationSupport.findAnnotatedMethods(
            suite, Testable.class, HierarchyTraversalMode.TOP_DOWN)
        .stream()
        .sorted(Comparator.comparingInt(Method::getParameterCount))
        .toList();
  }

  private Optional<String> firstFailure(Mutant mutant) throws IOException, ClassNotFoundException {
    try (URLClassLoader loader = mutant.load(folder)) {
      for (String name : suitesFor(mutant)) {
        Class<?> suite = loader.loadClass("dev.serac." + name);
        for (Method test : testsOf(suite)) {
          SummaryGeneratingListener results = new SummaryGeneratingListener();
          launcher.execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(selectMethod(suite, test))
                  .build(),
              results);
          if (results.getSummary().getTestsFailedCount() > 0) {
            return Optional.of(suite.getSimpleName() + "#" + test.getName());
          }
        }
      }
      return Optional.empty();
    }
  }
}

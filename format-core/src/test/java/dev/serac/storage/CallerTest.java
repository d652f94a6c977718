package dev.serac.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.PrivilegedAction;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;

class CallerTest {
  /** More steps than there are threads, so that each thread is used again. */
  private static final List<Integer> STEPS = Collections.nCopies(100, 0);

  private static <T> void checkSharedThreadsSee(T expected, Supplier<T> probe) {
    assertThat(Workers.LOCAL.map(STEPS, step -> probe.get())).containsOnly(expected);
    Transfers.forEach("steps", STEPS, step -> assertThat(probe.get()).isEqualTo(expected));
  }

  private static String user() {
    try {
      return UserGroupInformation.getCurrentUser().getUserName();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void sharedThreadsActAsEachCallersHadoopUser() {
    for (String name : List.of("ann", "bob")) {
      PrivilegedAction<String> work =
          () -> {
            checkSharedThreadsSee(name, CallerTest::user);
            return name;
          };
      UserGroupInformation.createRemoteUser(name).doAs(work);
    }
    checkSharedThreadsSee(user(), CallerTest::user);
  }

  @Test
  void sharedThreadsFindTheCallersClasses() throws IOException {
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader addedJars = new URLClassLoader(new URL[0], own)) {
      Thread.currentThread().setContextClassLoader(addedJars);
      checkSharedThreadsSee(addedJars, () -> Thread.currentThread().getContextClassLoader());
    } finally {
      Thread.currentThread().setContextClassLoader(own);
    }
  }
}

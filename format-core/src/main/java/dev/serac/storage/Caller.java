package dev.serac.storage;

import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.function.Supplier;

/**
 * Whom a shared thread works for. Left alone it would keep the Hadoop user of whoever happened to
 * start it, and miss the classes that {@code --jars} added.
 */
@SuppressWarnings("removal") // Hadoop 3.3 finds its user in the access control context.
record Caller(AccessControlContext user, ClassLoader classes) {
  static Caller current() {
    return new Caller(
        AccessController.getContext(), Thread.currentThread().getContextClassLoader());
  }

  <T> T run(Supplier<T> work) {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(classes);
    try {
      return AccessController.doPrivileged((PrivilegedAction<T>) work::get, user);
    } finally {
      thread.setContextClassLoader(own);
    }
  }
}

package dev.serac.it;

import static org.assertj.core.api.Assertions.catchThrowable;

import dev.serac.catalog.Catalog;
import dev.serac.catalog.file.FileCatalog;
import dev.serac.settings.Settings;
import dev.serac.spark.SeracCatalog;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A catalog that tells a test of each call to its storage, before the call is made. */
public class WatchedCatalog extends SeracCatalog {
  private static volatile Consumer<String> watcher = method -> {};

  private record Watched(Storage storage) implements InvocationHandler, Serializable {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      watcher.accept(method.getName());
      try {
        return method.invoke(storage, arguments);
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }
  }

  /** The name in this catalog of a table in the catalog {@code serac}. */
  public static String nameOf(String table) {
    RuntimeConfig conf = SparkSession.active().conf();
    conf.set("spark.sql.catalog.watched", WatchedCatalog.class.getName());
    conf.set("spark.sql.catalog.watched.type", "hadoop");
    conf.set("spark.sql.catalog.watched.warehouse", Sessions.WAREHOUSE.toString());
    return table.replaceFirst("^serac", "watched");
  }

  /** Runs {@code body} while {@code calls} hears the methods' names, and returns its failure. */
  public static Throwable failureOf(ThrowingCallable body, Consumer<String> calls) {
    watcher = calls;
    try {
      return catchThrowable(body);
    } finally {
      watcher = method -> {};
    }
  }

  @Override
  public Catalog core() {
    Storage storage =
        (Storage)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Storage.class},
                new Watched(new LocalStorage()));
    return new FileCatalog(
        "watched", super.core().settings().text("warehouse", ""), storage, Settings.EMPTY);
  }
}

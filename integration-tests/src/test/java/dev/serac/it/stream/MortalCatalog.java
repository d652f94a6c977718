package dev.serac.it.stream;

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
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.SparkSession;

/** A catalog whose process seems to die: from some write on, it can change no file at all. */
public class MortalCatalog extends SeracCatalog {
  private static final Set<String> WRITES =
      Set.of("create", "write", "publish", "overwrite", "delete");
  private static final AtomicInteger WRITES_LEFT = new AtomicInteger(Integer.MAX_VALUE);

  private record Mortal(Storage storage) implements InvocationHandler, Serializable {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      if (WRITES.contains(method.getName()) && WRITES_LEFT.decrementAndGet() < 0) {
        throw new IllegalStateException("killed");
      }
      try {
        return method.invoke(storage, arguments);
      } catch (InvocationTargetException e) {
        throw e.getCause();
      }
    }
  }

  /** The name in this catalog of a table in a warehouse. */
  static String nameIn(SparkSession spark, Path warehouse, String table) {
    spark.conf().set("spark.sql.catalog.mortal", MortalCatalog.class.getName());
    spark.conf().set("spark.sql.catalog.mortal.type", "hadoop");
    spark.conf().set("spark.sql.catalog.mortal.warehouse", warehouse.toString());
    return table.replaceFirst("^serac", "mortal");
  }

  static void dieAfter(int writes) {
    WRITES_LEFT.set(writes);
  }

  /** Returns whether it had died. */
  static boolean revive() {
    return WRITES_LEFT.getAndSet(Integer.MAX_VALUE) < 0;
  }

  @Override
  public Catalog core() {
    Storage storage =
        (Storage)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Storage.class},
                new Mortal(new LocalStorage()));
    return new FileCatalog(
        "mortal", super.core().settings().text("warehouse", ""), storage, Settings.EMPTY);
  }
}

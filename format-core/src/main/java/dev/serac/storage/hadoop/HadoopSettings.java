package dev.serac.storage.hadoop;

import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/**
 * How a Hadoop configuration differs from the thousand defaults that every JVM already has.
 *
 * @param shared the application's own entries
 * @param overrides one catalog's {@code hadoop.*} settings
 */
public record HadoopSettings(Map<String, String> shared, Map<String, String> overrides)
    implements Serializable {

  public static HadoopSettings of(Configuration configuration, Map<String, String> overrides) {
    Map<String, String> shared = new TreeMap<>();
    for (Map.Entry<String, String> entry : configuration) {
      String[] sources = configuration.getPropertySources(entry.getKey());
      boolean builtIn =
          sources != null && sources.length > 0 && sources[0].endsWith("-default.xml");
      if (!builtIn) {
        shared.put(entry.getKey(), entry.getValue());
      }
    }
    return new HadoopSettings(shared, overrides);
  }

  Configuration toConfiguration() {
    Configuration configuration = new Configuration();
    shared.forEach(configuration::set);
    overrides.forEach(configuration::set);
    return configuration;
  }

  /** Leaves the values out, since they may be secrets. */
  @Override
  public String toString() {
    return "HadoopSettings" + shared.keySet() + overrides.keySet();
  }
}

package dev.serac.loopback.race;

import dev.serac.loopback.Postgres;
import dev.serac.loopback.Program;
import dev.serac.loopback.Relay;
import dev.serac.loopback.RestServer;
import dev.serac.loopback.Seaweed;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.jspecify.annotations.Nullable;

/**
 * A running catalog for writers to meet at.
 *
 * @param direct its settings, which both libraries take
 * @param relayed the same through {@code relay}
 * @param relay null where there is no network
 * @param commitRequest a regular expression that finds a commit among the relay's requests
 */
public record Venue(
    Map<String, String> direct,
    Map<String, String> relayed,
    @Nullable Relay relay,
    String commitRequest) {
  /** A JDBC catalog's tables belong to its name. */
  public static final String CATALOG = "race";

  public static final String NAMESPACE = "db";

  /** The kinds of catalog. PostgreSQL and REST keep their files on the local disk. */
  public enum Kind {
    LOCAL,
    S3,
    POSTGRES,
    REST
  }

  public static Venue start(Kind kind) throws IOException, InterruptedException {
    return switch (kind) {
      case LOCAL -> {
        Map<String, String> settings = Map.of("type", "hadoop", "warehouse", newWarehouse());
        yield new Venue(settings, settings, null, "");
      }
      case S3 -> {
        Seaweed server = new Seaweed(Program.scratch("s3"));
        yield new Venue(
            onS3(server.directUrl()),
            onS3(server.relay().url()),
            server.relay(),
            "^PUT \\S+/v\\d+\\.metadata\\.json ");
      }
      case POSTGRES -> {
        Postgres server = new Postgres();
        String warehouse = newWarehouse();
        yield new Venue(
            jdbc(server.directUrl(), warehouse),
            jdbc(server.url(), warehouse),
            server.relay(),
            "UPDATE iceberg_tables");
      }
      case REST -> {
        RestServer server = new RestServer(Map.of());
        Relay relay = new Relay(server.port());
        yield new Venue(rest(server.url()), rest(relay.url()), relay, "^POST \\S+/tables/");
      }
    };
  }

  private static String newWarehouse() {
    return Program.scratch("warehouse").toString();
  }

  /** Apache Iceberg's file catalog needs hadoop-aws beside its S3FileIO. */
  private static Map<String, String> onS3(String endpoint) {
    Map<String, String> settings = new HashMap<>(Seaweed.sdkSettings(endpoint));
    settings.putAll(Seaweed.s3aSettings(endpoint));
    settings.putAll(Map.of("type", "hadoop", "warehouse", "s3a://" + Seaweed.BUCKET + "/race"));
    return settings;
  }

  private static Map<String, String> jdbc(String uri, String warehouse) {
    return Map.of(
        "type",
        "jdbc",
        "uri",
        uri,
        "jdbc.user",
        Postgres.USER,
        "jdbc.password",
        Postgres.PASSWORD,
        "warehouse",
        warehouse);
  }

  private static Map<String, String> rest(String uri) {
    return Map.of("type", "rest", "uri", uri);
  }

  /** Opens a catalog with Apache Iceberg, which leaves the {@code hadoop.*} settings to Spark. */
  public static Catalog apacheCatalog(Map<String, String> settings) {
    Configuration hadoop = new Configuration();
    settings.forEach(
        (key, value) -> {
          if (key.startsWith("hadoop.")) {
            hadoop.set(key.substring("hadoop.".length()), value);
          }
        });
    return CatalogUtil.buildIcebergCatalog(CATALOG, settings, hadoop);
  }
}

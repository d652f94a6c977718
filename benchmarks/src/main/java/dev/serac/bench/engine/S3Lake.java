package dev.serac.bench.engine;

import dev.serac.loopback.Program;
import dev.serac.loopback.Seaweed;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * The catalog {@code s3}: JDBC on SQLite, with S3FileIO's settings for a SeaweedFS whose every
 * request is delayed. It lasts as long as the engine's JVM.
 */
public record S3Lake(Seaweed server, Path folder) {
  private static final Duration LATENCY = Duration.ofMillis(20);
  private static final int APPENDS = 4;
  private static final int ORDER_KEYS_PER_APPEND = 150_000;
  private static final Map<Double, S3Lake> BY_SCALE = new HashMap<>();

  /** Gives a session the catalog. The first call at each scale starts and fills the lake. */
  public static void open(Session session) throws IOException {
    S3Lake lake = BY_SCALE.get(session.scale());
    if (lake != null) {
      lake.attach(session);
      return;
    }
    Path folder = Program.scratch("s3");
    lake = new S3Lake(new Seaweed(folder), folder);
    lake.attach(session);
    lake.fill(session);
    BY_SCALE.put(session.scale(), lake);
  }

  private void attach(Session session) {
    String catalog = "spark.sql.catalog.s3";
    session.conf().set(catalog, session.conf().get("spark.sql.catalog.bench"));
    session.conf().set(catalog + ".type", "jdbc");
    session.conf().set(catalog + ".uri", "jdbc:sqlite:" + folder.resolve("catalog.db"));
    session.conf().set(catalog + ".warehouse", "s3://" + Seaweed.BUCKET);
    Seaweed.sdkSettings(server.relay().url())
        .forEach((key, value) -> session.conf().set(catalog + "." + key, value));
  }

  private void fill(Session session) {
    session.sql("CREATE TABLE s3.db.events (id BIGINT, level STRING)");
    session.sql("CREATE TABLE s3.db.lineitem AS SELECT * FROM source.lineitem LIMIT 0");
    long keys = session.scaled(ORDER_KEYS_PER_APPEND);
    for (int i = 0; i < APPENDS; i++) {
      session.sql(
          "INSERT INTO s3.db.lineitem SELECT * FROM source.lineitem WHERE l_orderkey >= %d AND l_orderkey < %d"
              .formatted(i * keys, (i + 1) * keys));
    }
    server.relay().delayEachRequest(LATENCY);
  }
}

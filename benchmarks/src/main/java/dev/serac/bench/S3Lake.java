package dev.serac.bench;

import dev.serac.loopback.Program;
import dev.serac.loopback.Seaweed;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The catalog {@code s3}: JDBC on SQLite, with S3FileIO's settings for a SeaweedFS whose every
 * request is delayed. It lasts as long as the engine's JVM.
 */
record S3Lake(Seaweed server, Path folder) {
  private static final Duration LATENCY = Duration.ofMillis(20);
  private static final int APPENDS = 4;
  private static final int ORDER_KEYS_PER_APPEND = 150_000;

  private static @Nullable S3Lake started;

  /** A step on the lake. The first run, which is a warm-up, starts and fills it. */
  static Step running(Step step) {
    return session -> {
      if (started == null) {
        Path folder = Program.scratch("s3");
        started = new S3Lake(new Seaweed(folder), folder);
        started.attach(session);
        started.fill(session);
      } else if (!session.conf().contains("spark.sql.catalog.s3")) {
        started.attach(session);
      }
      return step.run(session);
    };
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
    for (int i = 0; i < APPENDS; i++) {
      session.sql(
          "INSERT INTO s3.db.lineitem SELECT * FROM source.lineitem WHERE l_orderkey >= %d AND l_orderkey < %d"
              .formatted(i * ORDER_KEYS_PER_APPEND, (i + 1) * ORDER_KEYS_PER_APPEND));
    }
    server.relay().delayEachRequest(LATENCY);
  }
}

package dev.serac.servers.soak;

import dev.serac.loopback.Relay;
import dev.serac.loopback.race.Entry;
import dev.serac.loopback.race.Race;
import dev.serac.loopback.race.Venue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;

/** Kills writers and loses their requests and replies while they race. */
final class Faults {
  /** The seats before this one are spared, so that their writers can be compared. */
  private static final int FIRST_MORTAL_SEAT = Race.SEATS / 2;

  /** A slow machine runs for longer, until it has had this many kills and as many of each loss. */
  private static final int LEAST = 3;

  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final Duration KILL_EVERY = Duration.ofSeconds(3);
  private static final int MAX_TICK_MILLIS = 1000;

  private enum Loss {
    COMMIT_REPLY,
    COMMIT_REQUEST,
    ANY_REPLY
  }

  private final Race race;
  private final Venue venue;
  private final Random random = new Random(8);
  private int kills;
  private int lossesAskedFor;

  Faults(Race race, Venue venue) {
    this.race = race;
    this.venue = venue;
  }

  void inflictFor(Duration length) throws IOException, InterruptedException {
    Instant end = Instant.now().plus(length);
    Instant nextKill = Instant.now();
    while (Instant.now().isBefore(areEnough() ? end : end.plus(PATIENCE))) {
      Thread.sleep(random.nextInt(MAX_TICK_MILLIS));
      if (Instant.now().isAfter(nextKill) && killOne()) {
        nextKill = Instant.now().plus(KILL_EVERY);
      }
      if (venue.relay() != null && venue.relay().hasLost()) {
        askForLoss(venue.relay());
      }
    }
  }

  /** Spares a writer that is still starting, whose death would test nothing. */
  private boolean killOne() throws IOException, InterruptedException {
    int seat = random.nextInt(FIRST_MORTAL_SEAT, Race.SEATS);
    if (race.journalOf(seat).stream().noneMatch(Entry::isAcknowledged)) {
      return false;
    }
    race.replace(seat);
    kills++;
    return true;
  }

  private void askForLoss(Relay relay) {
    switch (Loss.values()[lossesAskedFor++ % Loss.values().length]) {
      case COMMIT_REPLY -> relay.loseReplyTo(venue.commitRequest());
      case COMMIT_REQUEST -> relay.loseRequest(venue.commitRequest());
      case ANY_REPLY -> relay.loseReplyTo(".");
    }
  }

  boolean areEnough() {
    return kills >= LEAST && (venue.relay() == null || losses() >= LEAST * Loss.values().length);
  }

  int kills() {
    return kills;
  }

  /** How many requests and replies were really lost. */
  int losses() {
    return venue.relay() == null || venue.relay().hasLost() ? lossesAskedFor : lossesAskedFor - 1;
  }
}

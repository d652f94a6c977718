package dev.serac.loopback.race;

import dev.serac.loopback.Program;
import dev.serac.loopback.race.Entry.Ending;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Eight writer JVMs. Closing the race kills those that are left. */
public final class Race implements AutoCloseable {
  public static final int SEATS = 8;

  private static final long IDS_PER_PROCESS = 1_000_000_000;
  private static final int KILLED_STATUS = 128 + 9;
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** With eight JVMs on a few cores, the optimizing compiler would take a short run for itself. */
  private static final List<String> JVM_FLAGS =
      List.of("-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");

  private record Writer(Program program, Path journal) {}

  private final Path folder = Program.scratch("race");
  private final Class<? extends Contender> contender;
  private final Map<String, String> settings;
  private final List<Writer> seated = new ArrayList<>();
  private final List<Entry> ofKilled = new ArrayList<>();
  private String table;
  private int processes;

  public Race(Class<? extends Contender> contender, Map<String, String> settings, String table)
      throws IOException {
    this.contender = contender;
    this.settings = settings;
    this.table = table;
    for (int seat = 0; seat < SEATS; seat++) {
      seated.add(start(seat));
    }
  }

  private Writer start(int seat) throws IOException {
    Path journal = Files.createFile(folder.resolve(++processes + ".journal"));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_FLAGS);
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), WriterProcess.class.getName()));
    command.addAll(
        List.of(
            contender.getName(), journal.toString(), "" + seat, "" + processes * IDS_PER_PROCESS));
    settings.forEach((key, value) -> command.add(key + "=" + value));
    Program program = Program.start(folder, command);
    program.tell(table);
    return new Writer(program, journal);
  }

  /** Sends each writer to another table for its next commit. */
  public void moveTo(String nextTable) throws IOException {
    table = nextTable;
    for (Writer writer : seated) {
      writer.program.tell(nextTable);
    }
  }

  /** The commits of the process that now has a seat. */
  public List<Entry> journalOf(int seat) throws IOException {
    seated.get(seat).program.checkAlive();
    return Entry.readAll(seated.get(seat).journal);
  }

  /** Waits until the journal of each running writer passes a test. */
  public void awaitEach(Predicate<List<Entry>> test) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    for (int seat = 0; seat < SEATS; seat++) {
      while (!test.test(journalOf(seat))) {
        if (Instant.now().isAfter(deadline)) {
          throw new IOException("Writer " + seat + " is stuck: " + journalOf(seat));
        }
        Thread.sleep(100);
      }
    }
  }

  /** Kills a writer with SIGKILL, and starts another in its seat. */
  public void replace(int seat) throws IOException, InterruptedException {
    Writer victim = seated.get(seat);
    int status = victim.program.kill();
    if (status != KILLED_STATUS) {
      throw new IOException("Writer " + seat + " had ended by itself, with status " + status);
    }
    for (Entry entry : Entry.readAll(victim.journal)) {
      ofKilled.add(
          entry.ending() == Ending.UNFINISHED ? entry.ended(Ending.UNFINISHED, "") : entry);
    }
    seated.set(seat, start(seat));
  }

  /** Lets each writer end the commit that it is in, and returns every commit of the race. */
  public List<Entry> finish() throws IOException, InterruptedException {
    for (Writer writer : seated) {
      writer.program.closeInput();
    }
    List<Entry> all = new ArrayList<>(ofKilled);
    for (Writer writer : seated) {
      writer.program.output();
      all.addAll(Entry.readAll(writer.journal));
    }
    return all;
  }

  @Override
  public void close() {
    seated.forEach(writer -> writer.program.kill());
  }
}

package dev.serac.loopback.race;

import dev.serac.loopback.Program;
import dev.serac.loopback.Seaweed;
import dev.serac.loopback.race.Entry.Ending;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Scanner;
import java.util.stream.Collectors;

/** A writer JVM. It commits to the table that its input last named, until the input ends. */
final class WriterProcess {
  private static final String STOP = "";

  private final Scanner orders = new Scanner(System.in, StandardCharsets.UTF_8);
  private volatile String table = orders.nextLine();

  private WriterProcess() {}

  /**
   * Takes the contender's class, the journal, the seat, the first id, then each key=value setting.
   */
  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    Seaweed.keepAwsClientsLocal();
    Map<String, String> settings =
        Arrays.stream(args)
            .skip(4)
            .map(setting -> setting.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    Contender contender =
        Class.forName(args[0])
            .asSubclass(Contender.class)
            .getConstructor(Map.class)
            .newInstance(settings);
    try (OutputStream journal = Files.newOutputStream(Path.of(args[1]))) {
      new WriterProcess()
          .run(contender, journal, Integer.parseInt(args[2]), Long.parseLong(args[3]));
    }
    System.exit(0);
  }

  private void run(Contender contender, OutputStream journal, int seat, long firstId)
      throws IOException {
    Program.THREADS.execute(this::followOrders);
    long id = firstId;
    for (String next = table; !next.equals(STOP); next = table) {
      long now = System.currentTimeMillis();
      Entry intent = new Entry(seat, id++, next, now, now, Ending.UNFINISHED, "");
      intent.appendTo(journal);
      commit(contender, intent).appendTo(journal);
    }
  }

  private static Entry commit(Contender contender, Entry intent) {
    try {
      contender.commit(intent.table(), intent.id());
      return intent.ended(Ending.ACKNOWLEDGED, "");
    } catch (RuntimeException e) {
      return intent.ended(contender.meaning(e), e.toString());
    }
  }

  private void followOrders() {
    while (orders.hasNextLine()) {
      table = orders.nextLine();
    }
    table = STOP;
  }
}

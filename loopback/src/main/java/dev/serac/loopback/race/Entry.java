package dev.serac.loopback.race;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One commit in a writer's journal. It is written before the commit begins, and again when it ends.
 *
 * @param seat which of the writers made it; one that takes over from a killed one keeps the number
 * @param id unique among all writers
 * @param error what the writer was told, or ""
 */
public record Entry(
    int seat,
    long id,
    String table,
    long startMillis,
    long endMillis,
    Ending ending,
    String error) {
  /** What a writer knows of its commit. */
  public enum Ending {
    ACKNOWLEDGED,
    /** Other writers came first, so it certainly did not land. */
    BEATEN,
    /** It certainly did not land, for another reason. */
    FAILED,
    UNKNOWN,
    /** It is under way, or its writer was killed. */
    UNFINISHED
  }

  public long millis() {
    return endMillis - startMillis;
  }

  public boolean isAcknowledged() {
    return ending == Ending.ACKNOWLEDGED;
  }

  Entry ended(Ending how, String message) {
    return new Entry(seat, id, table, startMillis, System.currentTimeMillis(), how, message);
  }

  /** The operating system has the line when this returns, so killing the writer cannot lose it. */
  void appendTo(OutputStream journal) throws IOException {
    String line =
        String.join(
            "\t",
            "" + seat,
            "" + id,
            table,
            "" + startMillis,
            "" + endMillis,
            ending.name(),
            error.replaceAll("\\s", " "));
    journal.write((line + "\n").getBytes(StandardCharsets.UTF_8));
  }

  /** The last word on each commit in a journal, which may end in the middle of a line. */
  static List<Entry> readAll(Path journal) throws IOException {
    String text = new String(Files.readAllBytes(journal), StandardCharsets.UTF_8);
    Map<Long, Entry> byId = new LinkedHashMap<>();
    text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .map(Entry::parse)
        .forEach(entry -> byId.put(entry.id, entry));
    return List.copyOf(byId.values());
  }

  private static Entry parse(String line) {
    String[] parts = line.split("\t", -1);
    return new Entry(
        Integer.parseInt(parts[0]),
        Long.parseLong(parts[1]),
        parts[2],
        Long.parseLong(parts[3]),
        Long.parseLong(parts[4]),
        Ending.valueOf(parts[5]),
        parts[6]);
  }
}

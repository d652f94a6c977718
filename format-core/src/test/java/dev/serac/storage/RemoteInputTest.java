package dev.serac.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.storage.InputFile.Range;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RemoteInputTest {
  private static final int MB = 1 << 20;
  private static final byte[] CONTENT = new byte[20 * MB];

  static {
    new Random(1).nextBytes(CONTENT);
  }

  private final Queue<Range> requests = new ConcurrentLinkedQueue<>();

  private InputFile open(int length) {
    return new RemoteInput(
        "s3://b/f",
        length,
        (position, target, offset, count) -> {
          assertThat(position + count).isLessThanOrEqualTo(length);
          requests.add(new Range(position, count));
          System.arraycopy(CONTENT, (int) position, target, offset, count);
        });
  }

  private static void check(InputFile file, Range range) {
    byte[] read = file.read(range.offset(), range.length());
    assertThat(
            Arrays.mismatch(read, 0, read.length, CONTENT, (int) range.offset(), (int) range.end()))
        .isEqualTo(-1);
  }

  @Test
  void aSmallFileTakesOneRequestHoweverItIsRead() {
    try (InputFile file = open(MB)) {
      check(file, new Range(MB - 8, 8));
      file.prefetch(List.of(new Range(4, 1000)));
      check(file, new Range(4, 1000));
      check(file, new Range(0, MB));
    }
    assertThat(requests).containsExactly(new Range(0, MB));
  }

  @Test
  void aFooterAndTheIndexesBeforeItTakeOneRequest() {
    try (InputFile file = open(20 * MB)) {
      check(file, new Range(20 * MB - 8, 8));
      check(file, new Range(20 * MB - 5000, 4992));
      check(file, new Range(20 * MB - 90_000, 300));
    }
    assertThat(requests).hasSize(1);
  }

  @Test
  void nearRangesAreMergedAndLongOnesSplit() {
    List<Range> ranges =
        List.of(new Range(5 * MB, 10 * MB), new Range(100, 50), new Range(200_000, 100));
    try (InputFile file = open(20 * MB)) {
      file.prefetch(ranges);
      ranges.forEach(range -> check(file, range));
    }
    assertThat(requests)
        .containsExactlyInAnyOrder(
            new Range(100, 200_000), new Range(5 * MB, 8 * MB), new Range(13 * MB, 2 * MB));
  }

  @Test
  void rangesThatAreSkippedAreNotAllFetchedAndHoldUpNoOther() {
    Map<Long, Thread> fetchers = new ConcurrentHashMap<>();
    long second = 200L * MB;
    try (InputFile file =
        new RemoteInput(
            "s3://b/f",
            2 * second,
            (position, target, offset, count) -> fetchers.put(position, Thread.currentThread()))) {
      file.prefetch(List.of(new Range(0, second), new Range(second, 16 * MB)));
      file.read(second, 10);
      file.read(second + 8 * MB, 10);
    }
    assertThat(fetchers.get(second + 8 * MB)).isNotNull().isNotSameAs(Thread.currentThread());
    assertThat(fetchers.keySet()).isSubsetOf(0L, 8L * MB, second, second + 8 * MB);
  }

  @Test
  void bytesThatAReaderHasPassedAreLetGo() {
    try (InputFile file = open(20 * MB)) {
      file.prefetch(List.of(new Range(0, 10 * MB)));
      check(file, new Range(0, 10));
      check(file, new Range(9 * MB, 10));
      check(file, new Range(0, 10));
    }
    assertThat(requests).filteredOn(request -> request.offset() == 0).hasSize(2);
  }

  @Test
  void aReadPastTheEndBlamesTheFile() {
    assertThatThrownBy(() -> open(10).read(8, new byte[4], 0, 4))
        .hasMessageContaining("s3://b/f is truncated");
  }

  @Property(seed = "6", tries = 40)
  void anyMixOfAnnouncementsAndReadsGivesTheFilesBytes(@ForAll long seed) {
    Random random = new Random(seed);
    int length = 1 + random.nextInt(random.nextBoolean() ? 2 * MB : 20 * MB);
    try (InputFile file = open(length)) {
      for (int round = 0; round < 3; round++) {
        List<Range> ranges = Stream.generate(() -> anyRange(random, length)).limit(6).toList();
        file.prefetch(ranges.subList(0, 4));
        ranges.subList(1, 6).forEach(range -> check(file, range));
      }
    }
  }

  private static Range anyRange(Random random, int length) {
    int start = random.nextInt(length);
    return new Range(start, random.nextInt(Math.min(length - start, 1 << random.nextInt(24)) + 1));
  }
}

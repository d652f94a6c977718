package dev.serac.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.partition.Partition;
import dev.serac.settings.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TaskPlannerTest {
  private static final long MB = 1 << 20;

  private static ScanFile file(long size, List<Long> offsets) {
    FileMetrics metrics = new FileMetrics(1, size, Map.of(), offsets);
    ContentFile file = ContentFile.data("f", FileFormat.PARQUET, Partition.of(0), metrics, null);
    return new ScanFile(ManifestEntry.added(1, file), List.of(), false);
  }

  private static ScanFile rowGroups(int count, long each) {
    return file(
        count * each, LongStream.range(0, count).map(i -> Math.max(4, i * each)).boxed().toList());
  }

  private static List<Long> bytes(List<ScanTask> tasks) {
    return tasks.stream()
        .map(task -> task.splits().stream().mapToLong(Split::length).sum())
        .toList();
  }

  private static List<ScanTask> plan(int cores, List<ScanFile> files) {
    return new TaskPlanner(Settings.EMPTY, cores).plan(files);
  }

  @Test
  void tinyFilesMakeOneTaskForEachCoreUpToALimit() {
    ScanFile tiny = file(600, List.of(4L));

    assertThat(plan(2, List.of())).isEmpty();
    assertThat(plan(8, Collections.nCopies(3, tiny))).hasSize(1);
    assertThat(bytes(plan(2, Collections.nCopies(300, tiny)))).containsExactly(90_000L, 90_000L);
    assertThat(plan(2, Collections.nCopies(5120, tiny))).hasSize(10);
  }

  @Test
  void coresGetEvenRoundsOfWholeRowGroups() {
    assertThat(bytes(plan(4, List.of(rowGroups(8, 10 * MB)))))
        .containsExactly(20 * MB, 20 * MB, 20 * MB, 20 * MB);
    assertThat(bytes(plan(2, Collections.nCopies(3, rowGroups(4, 25 * MB)))))
        .hasSize(4)
        .containsOnly(75 * MB);
    assertThat(bytes(plan(8, List.of(rowGroups(1, 500 * MB))))).containsExactly(500 * MB);
  }

  @Test
  void offsetsThatCannotBeTheFilesOwnAreIgnored() {
    for (List<Long> offsets :
        List.<List<Long>>of(List.of(), List.of(4L, 900 * MB), List.of(50L, 4L))) {
      assertThat(bytes(plan(4, List.of(file(100 * MB, offsets))))).hasSize(4).containsOnly(25 * MB);
    }
  }

  @Test
  void withoutAdaptingTheTargetSizeDecides() {
    Settings fixed =
        new Settings(Map.of(TaskPlanner.ADAPTIVE, "false", TaskPlanner.TARGET_SIZE, "" + 40 * MB));

    assertThat(bytes(new TaskPlanner(fixed, 64).plan(List.of(rowGroups(8, 10 * MB)))))
        .containsExactly(40 * MB, 40 * MB);
  }

  @Test
  void splitsCoverEveryByteOnceAndInOrder() {
    Random random = new Random(1);
    for (int round = 0; round < 400; round++) {
      List<ScanFile> files = new ArrayList<>();
      for (int i = random.nextInt(12); i >= 0; i--) {
        long size = random.nextInt(1 << 30) >> random.nextInt(32);
        files.add(
            random.nextBoolean() ? file(size, List.of()) : rowGroups(1 + random.nextInt(5), size));
      }
      TaskPlanner planner = new TaskPlanner(Settings.EMPTY, 1 + random.nextInt(40));
      var splits =
          (round % 2 == 0 ? planner.plan(files) : planner.planFinely(files))
              .stream().flatMap(task -> task.splits().stream()).iterator();
      for (ScanFile file : files) {
        long covered = 0;
        while (covered != Long.MAX_VALUE) {
          Split split = splits.next();
          assertThat(split.source()).isSameAs(file);
          assertThat(split.start()).isEqualTo(covered);
          covered = split.range().end();
        }
      }
      assertThat(splits).isExhausted();
    }
  }

  @Test
  void aScanOfOneRoundCutsRowGroupsToUseEveryCore() {
    TaskPlanner planner = new TaskPlanner(Settings.EMPTY, 4);

    assertThat(bytes(planner.planFinely(List.of(rowGroups(1, 100 * MB)))))
        .containsExactly(25 * MB, 25 * MB, 25 * MB, 25 * MB);
    assertThat(bytes(planner.planFinely(List.of(rowGroups(1, 5 * MB))))).hasSize(2);
    assertThat(planner.planFinely(Collections.nCopies(3, file(600, List.of(4L))))).hasSize(1);
    assertThat(bytes(planner.planFinely(Collections.nCopies(9, rowGroups(1, 128 * MB)))))
        .containsOnly(128 * MB);
  }
}

package dev.serac.spark.write;

import dev.serac.spark.job.JavaSerialized;
import dev.serac.spark.job.SparkJob;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** What one task tells the driver. Only files named in such a message are ever committed. */
public final class TaskMessage implements WriterCommitMessage {
  private final JavaSerialized<List<?>> items;

  private TaskMessage(List<?> items) {
    this.items = JavaSerialized.of(List.copyOf(items));
  }

  /** A task that was killed fails here, and so has its writer aborted. */
  public static TaskMessage of(List<?> items) {
    SparkJob.failIfKilled();
    return new TaskMessage(items);
  }

  /** The items of all tasks. After a failure, a task that did not finish has no message. */
  public static <T> List<T> items(@Nullable WriterCommitMessage[] messages, Class<T> type) {
    return Arrays.stream(messages)
        .filter(Objects::nonNull)
        .flatMap(message -> ((TaskMessage) message).items.get().stream())
        .map(type::cast)
        .toList();
  }
}

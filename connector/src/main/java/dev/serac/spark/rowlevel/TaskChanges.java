package dev.serac.spark.rowlevel;

import dev.serac.manifest.ContentFile;
import dev.serac.spark.job.JavaSerialized;
import dev.serac.storage.Handoff;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/**
 * What one task did.
 *
 * @param files the inserted rows, and the new versions of updated ones
 * @param dead the positions of deleted and updated rows, by data file
 */
record TaskChanges(List<ContentFile> files, Map<String, Handoff> dead, long rowsUpdated)
    implements Serializable {

  private static final class Message implements WriterCommitMessage {
    private final JavaSerialized<TaskChanges> changes;

    Message(TaskChanges changes) {
      this.changes = JavaSerialized.of(changes);
    }
  }

  WriterCommitMessage toMessage() {
    return new Message(this);
  }

  /** After a failure, a task that did not finish has no message. */
  static List<TaskChanges> in(@Nullable WriterCommitMessage[] messages) {
    return Arrays.stream(messages)
        .filter(Objects::nonNull)
        .map(message -> ((Message) message).changes.get())
        .toList();
  }
}

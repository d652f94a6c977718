package dev.serac.spark.write;

import dev.serac.manifest.ContentFile;
import dev.serac.spark.job.JavaSerialized;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** The files that one task wrote. Only files named in such a message are ever committed. */
public final class WrittenFiles implements WriterCommitMessage {
  private final JavaSerialized<List<ContentFile>> files;

  public WrittenFiles(List<ContentFile> files) {
    this.files = JavaSerialized.of(List.copyOf(files));
  }

  /** The files of all tasks. After a failure, a task that did not finish has no message. */
  public static List<ContentFile> in(@Nullable WriterCommitMessage[] messages) {
    return Arrays.stream(messages)
        .filter(Objects::nonNull)
        .flatMap(message -> ((WrittenFiles) message).files.get().stream())
        .toList();
  }
}

package dev.serac.spark.write;

import dev.serac.manifest.ContentFile;
import dev.serac.spark.convert.SparkSettings;
import java.util.List;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.jspecify.annotations.Nullable;

/** Commits each epoch of a stream as a batch write would, and only once. */
final class SeracStreamingWrite implements StreamingWrite {
  private final SparkCommit commit;
  private final String queryId;
  private final WriteMode mode;
  private final RowWriterFactory writers;
  private final SparkSettings settings;

  /** The write whose commit failed, which alone knows whether its files may be deleted. */
  private @Nullable SeracBatchWrite unfinished;

  SeracStreamingWrite(
      SparkCommit commit,
      String queryId,
      WriteMode mode,
      RowWriterFactory writers,
      SparkSettings settings) {
    this.commit = commit;
    this.queryId = queryId;
    this.mode = mode;
    this.writers = writers;
    this.settings = settings;
  }

  @Override
  public StreamingDataWriterFactory createStreamingWriterFactory(PhysicalWriteInfo info) {
    return writers;
  }

  /** See {@link SeracBatchWrite#useCommitCoordinator}. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(long epochId, WriterCommitMessage[] messages) {
    Epoch epoch = new Epoch(queryId, epochId);
    List<ContentFile> files = TaskMessage.items(messages, ContentFile.class);
    if (epoch.isInHistoryOf(commit.table().metadata())) {
      commit.abort(files);
    } else if (!files.isEmpty() || !(mode instanceof WriteMode.Append)) {
      unfinished = new SeracBatchWrite(commit.of(epoch), mode, writers, settings);
      unfinished.commit(files);
      unfinished = null;
    }
  }

  @Override
  public void abort(long epochId, WriterCommitMessage[] messages) {
    if (unfinished == null) {
      commit.abort(TaskMessage.items(messages, ContentFile.class));
    } else {
      unfinished.abort(messages);
    }
  }
}

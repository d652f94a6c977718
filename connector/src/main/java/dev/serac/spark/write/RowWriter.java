package dev.serac.spark.write;

import dev.serac.data.write.DataWriter;
import dev.serac.manifest.ContentFile;
import dev.serac.spark.write.rows.RowBatcher;
import dev.serac.spark.write.rows.VectorBatcher;
import dev.serac.vector.Batch;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/** Writes one task's rows to data files. */
public final class RowWriter
    implements org.apache.spark.sql.connector.write.DataWriter<InternalRow> {
  private final RowBatcher rows;
  private final VectorBatcher vectors;
  private final DataWriter files;

  RowWriter(RowBatcher rows, VectorBatcher vectors, DataWriter files) {
    this.vectors = vectors;
    this.rows = rows;
    this.files = files;
  }

  @Override
  public void write(InternalRow row) {
    if (row instanceof VectorBatcher.Carrier carrier) {
      write(carrier);
    } else if (rows.add(row)) {
      files.write(rows.drain());
    }
  }

  private void write(VectorBatcher.Carrier carrier) {
    Batch batch = vectors.convert(carrier);
    if (batch == null) {
      carrier.rows().forEachRemaining(this::write);
      files.write(rows.drain());
    } else {
      files.write(batch);
    }
  }

  /** Completes the files and returns them. */
  public List<ContentFile> finish() {
    files.write(rows.drain());
    List<ContentFile> written = files.finish();
    WriteMetrics.report(written);
    return written;
  }

  @Override
  public TaskMessage commit() {
    return TaskMessage.of(finish());
  }

  @Override
  public void abort() {
    // Spark interrupts the task that loses to its speculative twin, which would stop the deleting.
    Thread.interrupted();
    files.abort();
  }

  @Override
  public void close() {
    files.close();
  }
}

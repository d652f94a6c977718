package dev.serac.spark.write;

import dev.serac.data.write.DataWriter;
import dev.serac.data.write.WriteBudget;
import dev.serac.data.write.WriteSpec;
import dev.serac.spark.write.rows.RowBatcher;
import dev.serac.spark.write.rows.VectorBatcher;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;
import org.apache.spark.sql.types.StructType;

/**
 * Makes each task's {@link RowWriter}.
 *
 * @param clustered whether a task's rows come one partition after another
 */
public record RowWriterFactory(WriteSpec write, StructType rowType, boolean clustered)
    implements DataWriterFactory, StreamingDataWriterFactory {

  @Override
  public RowWriter createWriter(int partitionId, long taskId) {
    WriteBudget budget = TaskBudget.of(write);
    return new RowWriter(
        new RowBatcher(rowType, write.schema().struct()),
        new VectorBatcher(write.schema().struct()),
        clustered ? DataWriter.clustered(write, budget) : DataWriter.fanOut(write, budget));
  }

  @Override
  public RowWriter createWriter(int partitionId, long taskId, long epochId) {
    return createWriter(partitionId, taskId);
  }
}

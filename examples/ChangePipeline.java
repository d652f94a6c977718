// Run with: bin/run-module shell examples/ChangePipeline.java

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;

/** Streams payments into balances with MERGE, and the balances' change feed into an audit table. */
public class ChangePipeline {
  public static void main(String[] args) throws Exception {
    Path folder = Files.createTempDirectory("pipeline");
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.warehouse.dir", folder.toString())
            .config("spark.sql.extensions", "dev.serac.sql.SeracExtensions")
            .config("spark.sql.catalog.local", "dev.serac.spark.SeracCatalog")
            .config("spark.sql.catalog.local.type", "hadoop")
            .config("spark.sql.catalog.local.warehouse", folder.toString())
            .getOrCreate()) {
      run(spark, "local.bank", folder.resolve("checkpoints"));
      spark.table("local.bank.balances").show();
      spark.table("local.bank.audit").show();
    }
  }

  public static void run(SparkSession spark, String db, Path checkpoints) throws Exception {
    spark.sql("CREATE NAMESPACE " + db);
    spark.sql("CREATE TABLE " + db + ".payments (account STRING, amount BIGINT) USING serac");
    spark.sql("CREATE TABLE " + db + ".balances (account STRING, balance BIGINT) USING serac");
    spark.sql(
        "CREATE TABLE "
            + db
            + ".audit (account STRING, balance BIGINT, change STRING) USING serac");

    spark.sql("INSERT INTO " + db + ".payments VALUES ('ada', 60), ('ada', 40), ('bo', 50)");
    catchUp(spark, db, checkpoints);
    spark.sql("INSERT INTO " + db + ".payments VALUES ('ada', -30), ('cy', 5)");
    catchUp(spark, db, checkpoints);
  }

  /** Runs both streams until they have nothing left. Without the trigger they would run on. */
  private static void catchUp(SparkSession spark, String db, Path checkpoints) throws Exception {
    VoidFunction2<Dataset<Row>, Long> merge = (batch, id) -> merge(db, batch, id);
    writer(spark.readStream().table(db + ".payments"), checkpoints.resolve("balances"))
        .foreachBatch(merge)
        .start()
        .awaitTermination();

    Dataset<Row> feed =
        spark
            .readStream()
            .table(db + ".balances.changes")
            .selectExpr("account", "balance", "_change_type AS change");
    writer(feed, checkpoints.resolve("audit")).toTable(db + ".audit").awaitTermination();
  }

  private static void merge(String db, Dataset<Row> payments, long batchId) {
    SparkSession spark = payments.sparkSession();
    // Spark repeats a batch after a crash. With these settings the MERGE lands only once.
    spark.conf().set("spark.sql.iceberg.txnAppId", "payments-to-balances");
    spark.conf().set("spark.sql.iceberg.txnVersion", batchId);
    payments.createOrReplaceTempView("new_payments");
    spark.sql(
        """
        MERGE INTO %s.balances b
        USING (SELECT account, sum(amount) AS amount FROM new_payments GROUP BY account) p
        ON b.account = p.account
        WHEN MATCHED THEN UPDATE SET balance = b.balance + p.amount
        WHEN NOT MATCHED THEN INSERT (account, balance) VALUES (p.account, p.amount)"""
            .formatted(db));
  }

  private static DataStreamWriter<Row> writer(Dataset<Row> stream, Path checkpoint) {
    return stream
        .writeStream()
        .trigger(Trigger.AvailableNow())
        .option("checkpointLocation", checkpoint.toString());
  }
}

-- Every kind of work that leaves the driver. as-a-user runs it on separate executor JVMs.
CREATE TABLE local.db.orders USING iceberg PARTITIONED BY (bucket(2, id))
TBLPROPERTIES ('format-version' = 3, 'write.delete.mode' = 'merge-on-read')
AS SELECT id, sha2(string(id), 256) AS note, 0 AS revision FROM range(600000);

INSERT INTO local.db.orders SELECT id, sha2(string(id), 256), 0 FROM range(600000, 700000);
DELETE FROM local.db.orders WHERE id % 10 = 0;
UPDATE local.db.orders SET revision = 1 WHERE id % 10 = 1;

MERGE INTO local.db.orders t
USING (SELECT id, sha2(string(-id), 256) AS note, 2 AS revision FROM range(650000, 750000)) s
ON t.id = s.id
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;

DELETE FROM local.db.orders WHERE id % 10 = 2;
CALL local.system.rewrite_data_files('db.orders', options => map('rewrite-all', 'true'));
CALL local.system.rewrite_data_files('db.orders', strategy => 'sort', sort_order => 'note', options => map('rewrite-all', 'true'));
CALL local.system.compute_table_stats('db.orders');
CALL local.system.expire_snapshots('db.orders', older_than => current_timestamp());
CALL local.system.check_table('db.orders', deep => true);

SELECT 'rows ' || count(*) || ', revisions ' || sum(revision) || ', in files ' || (SELECT sum(record_count) FROM local.db.orders.files)
FROM local.db.orders;

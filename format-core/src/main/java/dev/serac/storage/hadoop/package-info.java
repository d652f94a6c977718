/** Storage on Hadoop's file systems: HDFS, S3A, GCS and ADLS. */
@NullMarked
package dev.serac.storage.hadoop;

import org.jspecify.annotations.NullMarked;

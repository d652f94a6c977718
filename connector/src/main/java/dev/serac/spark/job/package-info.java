/** Work that Serac hands to Spark's executors outside any query plan. */
@NullMarked
package dev.serac.spark.job;

import org.jspecify.annotations.NullMarked;

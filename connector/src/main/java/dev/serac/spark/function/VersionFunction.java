package dev.serac.spark.function;

import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** {@code iceberg_version()}: the library that serves the catalog, and its version. */
record VersionFunction() implements ScalarFunction<UTF8String> {
  @Override
  public UTF8String produceResult(InternalRow input) {
    String version = getClass().getPackage().getImplementationVersion();
    return UTF8String.fromString("Serac " + Objects.requireNonNullElse(version, "(unpackaged)"));
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[0];
  }

  @Override
  public DataType resultType() {
    return DataTypes.StringType;
  }

  @Override
  public boolean isResultNullable() {
    return false;
  }

  @Override
  public String name() {
    return "iceberg_version";
  }

  @Override
  public String canonicalName() {
    return "iceberg." + name();
  }
}

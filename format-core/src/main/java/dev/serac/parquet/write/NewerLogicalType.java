package dev.serac.parquet.write;

import dev.serac.error.SeracException;
import dev.serac.schema.SpatialType;
import dev.serac.schema.Type;
import java.util.List;
import java.util.Locale;
import org.apache.parquet.format.LogicalType;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TField;
import shaded.parquet.org.apache.thrift.protocol.TProtocol;
import shaded.parquet.org.apache.thrift.protocol.TStruct;

/** Members of Parquet's LogicalType union that came after the parquet-java that Spark 3.5 ships. */
final class NewerLogicalType extends LogicalType {
  private static final int VARIANT = 16;
  private static final int GEOMETRY = 17;
  private static final int GEOGRAPHY = 18;

  private static final byte THRIFT_BYTE = 3;
  private static final byte THRIFT_I32 = 8;
  private static final byte THRIFT_STRING = 11;
  private static final byte THRIFT_STRUCT = 12;

  /** In the order of their codes. */
  private static final List<String> EDGE_ALGORITHMS =
      List.of("spherical", "vincenty", "thomas", "andoyer", "karney");

  private interface Parameters {
    void write(TProtocol out) throws TException;
  }

  private final int member;
  private final transient Parameters parameters;

  private NewerLogicalType(int member, Parameters parameters) {
    this.member = member;
    this.parameters = parameters;
  }

  static LogicalType variant() {
    return new NewerLogicalType(
        VARIANT,
        out -> {
          begin(out, 1, THRIFT_BYTE);
          out.writeByte((byte) 1);
        });
  }

  static LogicalType spatial(SpatialType type) {
    boolean geography = type.kind() == Type.Kind.GEOGRAPHY;
    String[] parts = type.parameters().split(",", geography ? 2 : 1);
    String referenceSystem = parts[0].strip();
    int algorithm =
        parts.length < 2 ? 0 : EDGE_ALGORITHMS.indexOf(parts[1].strip().toLowerCase(Locale.ROOT));
    if (algorithm < 0) {
      throw SeracException.unsupported(
          "Cannot write %s. Use one of the edge algorithms %s.", type, EDGE_ALGORITHMS);
    }
    return new NewerLogicalType(
        geography ? GEOGRAPHY : GEOMETRY,
        out -> {
          if (!referenceSystem.isEmpty()) {
            begin(out, 1, THRIFT_STRING);
            out.writeString(referenceSystem);
          }
          if (algorithm > 0) {
            begin(out, 2, THRIFT_I32);
            out.writeI32(algorithm);
          }
        });
  }

  @Override
  public void write(TProtocol out) throws TException {
    writeStruct(
        out,
        union -> {
          begin(union, member, THRIFT_STRUCT);
          writeStruct(union, parameters);
        });
  }

  private static void writeStruct(TProtocol out, Parameters fields) throws TException {
    out.writeStructBegin(new TStruct());
    fields.write(out);
    out.writeFieldStop();
    out.writeStructEnd();
  }

  private static void begin(TProtocol out, int id, byte type) throws TException {
    out.writeFieldBegin(new TField("", type, (short) id));
  }
}

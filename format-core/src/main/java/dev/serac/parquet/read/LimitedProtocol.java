package dev.serac.parquet.read;

import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import java.io.InputStream;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TMap;
import shaded.parquet.org.apache.thrift.protocol.TStruct;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Thrift sizes lists by their stated counts, and skips unknown fields by unlimited recursion. */
final class LimitedProtocol extends TCompactProtocol {
  /** Parquet's structures nest 8 deep. */
  private static final int MAX_DEPTH = 64;

  private int depth;
  private long items;

  /** No string or list may be longer than {@code length}. */
  LimitedProtocol(InputStream in, long length) throws TTransportException {
    super(new TIOStreamTransport(in), length, length);
  }

  private void enter(int size) {
    items += size;
    Limit.ITEMS.check(items);
    if (++depth > MAX_DEPTH) {
      throw SeracException.corrupt("its Thrift is nested more than %d levels deep", MAX_DEPTH);
    }
  }

  @Override
  public TStruct readStructBegin() throws TException {
    enter(0);
    return super.readStructBegin();
  }

  @Override
  public void readStructEnd() throws TException {
    depth--;
    super.readStructEnd();
  }

  /** A set begins here too. */
  @Override
  public TList readListBegin() throws TException {
    TList list = super.readListBegin();
    enter(list.size);
    return list;
  }

  @Override
  public void readListEnd() {
    depth--;
  }

  @Override
  public void readSetEnd() {
    depth--;
  }

  @Override
  public TMap readMapBegin() throws TException {
    TMap map = super.readMapBegin();
    enter(map.size);
    return map;
  }

  @Override
  public void readMapEnd() {
    depth--;
  }
}

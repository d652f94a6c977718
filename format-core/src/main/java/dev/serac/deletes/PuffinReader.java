package dev.serac.deletes;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.serac.error.Limit;
import dev.serac.error.SeracException;
import dev.serac.schema.Json;
import dev.serac.storage.InputFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import net.jpountz.lz4.LZ4FrameInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a Puffin file by its footer. A scan has no need to: manifests locate deletion vectors. */
public final class PuffinReader {

  private static final int FOOTER_IS_COMPRESSED = 1;

  private PuffinReader() {}

  public static List<PuffinBlob> blobs(InputFile file) {
    try {
      long trailerOffset = file.length() - PuffinWriter.TRAILER_BYTES;
      ByteBuffer trailer =
          ByteBuffer.wrap(file.read(trailerOffset, PuffinWriter.TRAILER_BYTES))
              .order(ByteOrder.LITTLE_ENDIAN);
      int length = trailer.getInt();
      String codec = (trailer.getInt() & FOOTER_IS_COMPRESSED) == 0 ? null : "lz4";
      if (trailer.getInt() != PuffinWriter.MAGIC) {
        throw SeracException.corrupt("it does not end like a Puffin file");
      }
      byte[] payload =
          decompress(file.read(trailerOffset - length, length), codec, Limit.FOOTER_BYTES);
      return Json.list(Json.parse(payload), "blobs", PuffinBlob::fromJson);
    } catch (IOException | RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
  }

  public static byte[] content(InputFile file, PuffinBlob blob) {
    try {
      return decompress(file.read(blob.offset(), blob.length()), blob.codec(), Limit.BLOCK_BYTES);
    } catch (IOException | RuntimeException e) {
      throw SeracException.inFile(file.path(), e);
    }
  }

  private static byte[] decompress(byte[] stored, @Nullable String codec, Limit limit)
      throws IOException {
    if (codec == null) {
      limit.check(stored.length);
      return stored;
    }
    return limit.readAll(
        switch (codec) {
          case "lz4" -> new LZ4FrameInputStream(new ByteArrayInputStream(stored));
          case "zstd" -> new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(stored));
          default ->
              throw SeracException.unsupported(
                  "a blob's codec is '%s'. Rewrite it with lz4 or zstd.", codec);
        });
  }
}

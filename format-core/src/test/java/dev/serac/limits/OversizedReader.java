package dev.serac.limits;

import dev.serac.catalog.Catalogs;
import dev.serac.catalog.MetadataFiles;
import dev.serac.data.read.DeleteLoader;
import dev.serac.data.read.FileReaders;
import dev.serac.data.read.TableRead;
import dev.serac.deletes.PuffinBlob;
import dev.serac.deletes.PuffinReader;
import dev.serac.error.SeracException;
import dev.serac.filter.Filter;
import dev.serac.filter.Term;
import dev.serac.filter.Truth;
import dev.serac.format.BatchReader;
import dev.serac.format.FileFormat;
import dev.serac.format.FileMetrics;
import dev.serac.format.ReadCounters;
import dev.serac.format.ReadRequest;
import dev.serac.manifest.ContentFile;
import dev.serac.manifest.ManifestEntry;
import dev.serac.metadata.Snapshot;
import dev.serac.metadata.TableDefinition;
import dev.serac.metadata.TableMetadata;
import dev.serac.partition.Partition;
import dev.serac.scan.Scan;
import dev.serac.scan.ScanFile;
import dev.serac.scan.Split;
import dev.serac.schema.Field;
import dev.serac.schema.Json;
import dev.serac.schema.ListType;
import dev.serac.schema.Primitive;
import dev.serac.schema.Schema;
import dev.serac.schema.StructType;
import dev.serac.schema.Type;
import dev.serac.schema.VariantJson;
import dev.serac.settings.Settings;
import dev.serac.storage.InputFile;
import dev.serac.storage.LocalStorage;
import dev.serac.storage.Storage;
import java.io.File;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;

/** Reads inputs named {@code case[.column].kind}, as a table would. */
final class OversizedReader {
  static final Storage STORAGE = new LocalStorage();
  private static final Partition PARTITION = Partition.of(0);

  private OversizedReader() {}

  public static void main(String[] inputs) {
    ChildJvm.tryEach(inputs, OversizedReader::read);
  }

  /** The type of a file's rows. */
  static StructType typeOf(String path) {
    String[] words = path.split("\\.", -1);
    Type type =
        switch (words[words.length - 2]) {
          case "list" -> ListType.of(2, Primitive.LONG, false);
          case "long", "key" -> Primitive.LONG;
          case "flag" -> Primitive.BOOLEAN;
          default -> Primitive.BINARY;
        };
    return StructType.of(Field.optional(1, path.contains(".skip.") ? "other" : "a", type));
  }

  private static void read(String input) {
    String kind = input.substring(input.lastIndexOf('.') + 1);
    long length = new File(input).length();
    FileMetrics metrics = FileMetrics.of(Integer.MAX_VALUE, length);
    switch (kind) {
      case "metadata" -> MetadataFiles.read(STORAGE, input);
      case "manifest" -> plan(input, "manifests", List.of(input));
      case "snapshot" -> plan(input, "manifest-list", input);
      case "puffin" -> PuffinReader.blobs(open(input));
      case "blob" ->
          PuffinReader.content(
              open(input), new PuffinBlob("", List.of(), 1, 1, 0, length, "zstd", Map.of()));
      case "vector" -> {
        ContentFile.Blob blob = new ContentFile.Blob(0, length);
        ContentFile vector = ContentFile.deletionVector(input, PARTITION, metrics, "data", blob);
        DeleteLoader.positions(STORAGE, "data", List.of(ManifestEntry.added(1, vector)));
      }
      case "equality" -> applyDeletes(input, metrics);
      case "variant" -> print(input);
      case "rest" ->
          Catalogs.open(
              "rest",
              new Settings(Map.of("type", "rest", "uri", input, "rest.client.max-retries", "0")),
              new Configuration(false));
      default -> drain(ContentFile.data(input, FileFormat.parse(kind), PARTITION, metrics, null));
    }
  }

  private static InputFile open(String path) {
    return STORAGE.open(path, Storage.UNKNOWN_LENGTH);
  }

  private static TableMetadata table(String path) {
    TableDefinition definition = TableDefinition.of(Schema.of(typeOf(path)));
    return TableMetadata.create(definition.creation(UUID.randomUUID().toString(), "/t"), 0);
  }

  private static void plan(String path, String key, Object value) {
    Snapshot snapshot =
        Snapshot.fromJson(Json.of(Map.of("snapshot-id", 1, "timestamp-ms", 1, key, value)));
    Scan.of(table(path), STORAGE, snapshot).plan();
  }

  private static void applyDeletes(String path, FileMetrics metrics) {
    ContentFile deletes =
        ContentFile.equalityDeletes(path, FileFormat.ORC, PARTITION, metrics, List.of(1));
    ContentFile data = ContentFile.data(path, FileFormat.ORC, PARTITION, metrics, null);
    ScanFile file =
        new ScanFile(ManifestEntry.added(1, data), List.of(ManifestEntry.added(2, deletes)), true);
    TableRead.of(table(path), STORAGE, typeOf(path), Truth.TRUE)
        .open(Split.whole(file), new ReadCounters());
  }

  /** A variant is printed apart from its file, so the name is added here. */
  private static void print(String path) {
    try {
      ByteBuffer noKeys = ByteBuffer.wrap(new byte[] {1, 0, 0});
      VariantJson.toJson(noKeys, ByteBuffer.wrap(open(path).readAll()));
    } catch (SeracException e) {
      throw SeracException.inFile(path, e);
    }
  }

  private static void drain(ContentFile file) {
    StructType type = typeOf(file.path());
    Filter filter =
        file.path().contains(".key.") ? Term.of(Schema.of(type), "a").equal(7L) : Truth.TRUE;
    try (BatchReader reader = FileReaders.open(STORAGE, file, ReadRequest.of(type, filter))) {
      while (reader.next() != null) {
        // Only the ending matters.
      }
    }
  }
}

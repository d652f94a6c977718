package dev.serac.data.write;

import static dev.serac.storage.Locations.withoutTrailingSlash;

import dev.serac.error.SeracException;
import dev.serac.format.FileFormat;
import dev.serac.partition.Partition;
import dev.serac.settings.Settings;
import dev.serac.storage.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Where new data and delete files go. Nothing ever reads a meaning back from these paths. */
final class FileLocations {
  private static final String CUSTOM_PROVIDER = "write.location-provider.impl";

  /** File systems allow 255 bytes in a name. */
  private static final int MAX_FOLDER_LENGTH = 200;

  private FileLocations() {}

  /** The name is random, so that retried and speculative tasks never share one. */
  static String newFile(WriteSpec write, Partition partition, FileFormat format) {
    Settings settings = write.settings();
    if (settings.find(CUSTOM_PROVIDER).isPresent()) {
      throw SeracException.unsupported(
          "The table at %s sets %s, which Serac cannot load. Unset it, and use write.data.path or write.object-storage.enabled.",
          write.tableLocation(), CUSTOM_PROVIDER);
    }
    String table = withoutTrailingSlash(write.tableLocation());
    String root =
        withoutTrailingSlash(
            settings
                .find("write.data.path")
                .or(() -> settings.find("write.object-storage.path"))
                .or(() -> settings.find("write.folder-storage.path"))
                .orElse(table + "/data")
                .strip());
    String name = Environment.newId() + format.extension();
    if (!settings.flag("write.object-storage.enabled", false)) {
      return root + "/" + folders(write, partition) + name;
    }
    boolean partitioned = settings.flag("write.object-storage.partitioned-paths", true);
    String context = root.startsWith(table) ? "" : lastTwoFolders(table) + "/";
    String rest = context + (partitioned ? folders(write, partition) : "") + name;
    return root + "/" + entropy() + (partitioned || !context.isEmpty() ? "/" : "-") + rest;
  }

  /** Twenty random bits, as folders that spread a table over an object store's key ranges. */
  private static String entropy() {
    String bits = Integer.toBinaryString(ThreadLocalRandom.current().nextInt(1 << 20, 1 << 21));
    return String.join(
        "/", bits.substring(1, 5), bits.substring(5, 9), bits.substring(9, 13), bits.substring(13));
  }

  private static String folders(WriteSpec write, Partition partition) {
    if (!write.spec().isPartitioned()) {
      return "";
    }
    StringBuilder path = new StringBuilder();
    for (String pair :
        write.spec().toPairs(write.spec().partitionType(write.schema()), partition)) {
      path.append(shorten(pair)).append('/');
    }
    return path.toString();
  }

  /** Cuts before an escape rather than through it. */
  private static String shorten(String folder) {
    return folder.length() <= MAX_FOLDER_LENGTH
        ? folder
        : folder.substring(0, MAX_FOLDER_LENGTH).replaceFirst("%.?$", "");
  }

  private static String lastTwoFolders(String location) {
    List<String> names = new ArrayList<>(List.of(location.split("/+")));
    names.removeIf(name -> name.isEmpty() || name.endsWith(":"));
    return String.join("/", names.subList(Math.max(0, names.size() - 2), names.size()));
  }
}

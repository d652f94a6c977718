package dev.serac.storage.aws;

import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.Transfers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.Tag;

/** Deletes in concurrent batches, or only tags objects where a lifecycle rule removes them. */
final class S3Deletes {
  private static final int MAX_BATCH = 1000;

  private record Bucket(S3Connection connection, String name) {}

  private S3Deletes() {}

  static void delete(List<S3Key> objects) {
    objects.stream()
        .collect(Collectors.groupingBy(object -> new Bucket(object.connection(), object.bucket())))
        .forEach(S3Deletes::delete);
  }

  private static void delete(Bucket bucket, List<S3Key> objects) {
    Settings settings = bucket.connection().settings;
    Map<String, String> tags = settings.under("s3.delete.tags.");
    if (!tags.isEmpty()) {
      Transfers.forEach(bucket.name(), objects, object -> tag(object, tags));
    }
    if (settings.flag("s3.delete-enabled", true)) {
      int size = Math.min(MAX_BATCH, settings.intAtLeast(1, "s3.delete.batch-size", 250));
      List<List<S3Key>> batches = new ArrayList<>();
      for (int from = 0; from < objects.size(); from += size) {
        batches.add(objects.subList(from, Math.min(from + size, objects.size())));
      }
      Transfers.forEach(bucket.name(), batches, S3Deletes::deleteBatch);
    }
  }

  private static void deleteBatch(List<S3Key> batch) {
    S3Key first = batch.get(0);
    List<ObjectIdentifier> keys =
        batch.stream().map(object -> ObjectIdentifier.builder().key(object.key()).build()).toList();
    DeleteObjectsRequest request =
        DeleteObjectsRequest.builder()
            .bucket(first.bucket())
            .delete(delete -> delete.objects(keys).quiet(true))
            .overrideConfiguration(first.connection().plain)
            .build();
    // The request succeeds even if some of its keys fail.
    List<S3Error> failures =
        first.call("delete", client -> client.deleteObjects(request)).errors().stream()
            .filter(error -> !"NoSuchKey".equals(error.code()))
            .toList();
    if (!failures.isEmpty()) {
      S3Error example = failures.get(0);
      throw SeracException.of(
          SeracException.Kind.IO,
          "Cannot delete %d files in the bucket %s, such as %s: %s (%s)",
          failures.size(),
          first.bucket(),
          example.key(),
          example.message(),
          example.code());
    }
  }

  private static void tag(S3Key object, Map<String, String> added) {
    object.call(
        "tag",
        client -> {
          try {
            Map<String, Tag> tags = new LinkedHashMap<>();
            client
                .getObjectTagging(
                    request ->
                        request
                            .bucket(object.bucket())
                            .key(object.key())
                            .overrideConfiguration(object.connection().plain))
                .tagSet()
                .forEach(tag -> tags.put(tag.key(), tag));
            added.forEach(
                (key, value) -> tags.put(key, Tag.builder().key(key).value(value).build()));
            client.putObjectTagging(
                request ->
                    request
                        .bucket(object.bucket())
                        .key(object.key())
                        .tagging(tagging -> tagging.tagSet(tags.values()))
                        .overrideConfiguration(object.connection().plain));
            return true;
          } catch (NoSuchKeyException alreadyGone) {
            return false;
          }
        });
  }
}

package dev.serac.storage.aws;

import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.Locations;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/** The headers that the encryption, ACL, tag and storage class settings add to requests. */
final class ObjectOptions {
  private static final String SSE = "x-amz-server-side-encryption";

  private enum Encryption {
    NONE,
    S3,
    KMS,
    DSSE_KMS,
    CUSTOM
  }

  private enum Acl {
    PRIVATE,
    PUBLIC_READ,
    PUBLIC_READ_WRITE,
    AUTHENTICATED_READ,
    AWS_EXEC_READ,
    BUCKET_OWNER_READ,
    BUCKET_OWNER_FULL_CONTROL
  }

  /** For every request that reads or writes an object's bytes. */
  final Map<String, String> access = new TreeMap<>();

  /** For a request that begins an object. */
  final Map<String, String> creation = new TreeMap<>();

  ObjectOptions(Settings settings) {
    switch (settings.choice("s3.sse.type", Encryption.NONE)) {
      case NONE -> {}
      case S3 -> creation.put(SSE, "AES256");
      case KMS -> useKms("aws:kms", settings);
      case DSSE_KMS -> useKms("aws:kms:dsse", settings);
      case CUSTOM -> useCustomerKey(settings);
    }
    creation.putAll(access);
    settings
        .findChoice("s3.acl", Acl.class)
        .ifPresent(
            acl ->
                creation.put("x-amz-acl", acl.name().toLowerCase(Locale.ROOT).replace('_', '-')));
    settings
        .findText("s3.write.storage-class")
        .ifPresent(name -> creation.put("x-amz-storage-class", name.toUpperCase(Locale.ROOT)));
    String tags =
        settings.under("s3.write.tags.").entrySet().stream()
            .map(
                tag ->
                    Locations.urlEncode(tag.getKey()) + "=" + Locations.urlEncode(tag.getValue()))
            .collect(Collectors.joining("&"));
    if (!tags.isEmpty()) {
      creation.put("x-amz-tagging", tags);
    }
  }

  private void useKms(String algorithm, Settings settings) {
    creation.put(SSE, algorithm);
    settings.findText("s3.sse.key").ifPresent(key -> creation.put(SSE + "-aws-kms-key-id", key));
  }

  private void useCustomerKey(Settings settings) {
    String key = settings.require("s3.sse.key", "a 256-bit key in Base64");
    if (!key.matches("[A-Za-z0-9+/]{43}=")) {
      throw SeracException.invalid("s3.sse.key is malformed. Set it to a 256-bit key in Base64.");
    }
    byte[] digest = DigestUtils.md5(Base64.getDecoder().decode(key));
    access.put(SSE + "-customer-algorithm", "AES256");
    access.put(SSE + "-customer-key", key);
    access.put(
        SSE + "-customer-key-MD5",
        settings.findText("s3.sse.md5").orElse(Base64.getEncoder().encodeToString(digest)));
  }
}

package dev.serac.storage;

import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the AWS SDK needs to reach S3, chosen by the settings of Apache Iceberg's FileIO classes.
 */
public record FileIoSettings(Settings settings, List<Grant> grants, Grant.@Nullable Renewal renewal)
    implements Serializable {
  public static final String IO_IMPL = "io-impl";
  public static final String S3_FILE_IO = "org.apache.iceberg.aws.s3.S3FileIO";
  public static final String RESOLVING_FILE_IO = "org.apache.iceberg.io.ResolvingFileIO";
  private static final String HADOOP_FILE_IO = "org.apache.iceberg.hadoop.HadoopFileIO";
  private static final String GCS_FILE_IO = "org.apache.iceberg.gcp.gcs.GCSFileIO";
  private static final String ADLS_FILE_IO = "org.apache.iceberg.azure.adlsv2.ADLSFileIO";

  private static final boolean SDK_PRESENT =
      FileIoSettings.class.getResource("/software/amazon/awssdk/services/s3/S3Client.class")
          != null;

  /** The settings for the SDK, or none if S3 paths go to Hadoop. */
  static Optional<FileIoSettings> choose(
      Settings settings, List<Grant> grants, Grant.@Nullable Renewal renewal) {
    String named = settings.text(IO_IMPL, "").strip();
    if (named.equals(HADOOP_FILE_IO)) {
      return Optional.empty();
    }
    refuseUnsupported(settings);
    grants.forEach(grant -> refuseUnsupported(grant.settings()));
    boolean configured = !settings.under("s3.").isEmpty() || !grants.isEmpty();
    boolean sdk =
        switch (named) {
          case S3_FILE_IO -> true;
          case RESOLVING_FILE_IO -> configured || SDK_PRESENT;
          case "", GCS_FILE_IO, ADLS_FILE_IO -> configured;
          default ->
              throw SeracException.unsupported(
                  "Serac cannot run the io-impl %s. Remove the setting, or set it to %s or %s.",
                  named, S3_FILE_IO, HADOOP_FILE_IO);
        };
    return sdk
        ? Optional.of(new FileIoSettings(awsOnly(settings), List.copyOf(grants), renewal))
        : Optional.empty();
  }

  /** Keeps a catalog's other secrets, such as a database password, off the executors. */
  private static Settings awsOnly(Settings settings) {
    return settings.only(key -> key.startsWith("s3.") || key.startsWith("client."));
  }

  private static void refuseUnsupported(Settings settings) {
    settings.refuse(
        "Give S3 credentials, or have the catalog vend them with header.X-Iceberg-Access-Delegation=vended-credentials.",
        "s3.remote-signing-enabled",
        "s3.access-grants.enabled",
        "s3.client-factory-impl");
    settings.refuse(
        "Use s3.write.tags.* instead.",
        "s3.write.table-tag-enabled",
        "s3.write.namespace-tag-enabled");
    settings.refuse(
        "Set the JVM's http.proxyHost and http.proxyPort instead.", "http-client.proxy-endpoint");
    settings.refuse(
        "GCS and ADLS go through Hadoop's connectors: give them their fs.gs.* or fs.azure.* settings, and set io-impl to "
            + HADOOP_FILE_IO
            + ".",
        "gcs.oauth2.token",
        "gcs.encryption-key",
        "gcs.decryption-key",
        "gcs.service.host",
        "gcs.no-auth",
        "gcs.impersonate.",
        "adls.auth.",
        "adls.connection-string.",
        "adls.sas-token.",
        "adls.token",
        "adls.token-credential-provider");
  }

  static void requireSdk(String path) {
    if (!SDK_PRESENT) {
      throw SeracException.unsupported(
          "Cannot reach %s: the catalog's settings call for the AWS SDK v2, which is not on the class path. Add it (org.apache.iceberg:iceberg-aws-bundle has it), or set io-impl to %s to use hadoop-aws.",
          path, HADOOP_FILE_IO);
    }
  }
}

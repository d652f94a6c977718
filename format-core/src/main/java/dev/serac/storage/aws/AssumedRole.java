package dev.serac.storage.aws;

import dev.serac.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;
import software.amazon.awssdk.services.sts.model.Tag;

/** The {@code client.assume-role.*} settings. Only they need the SDK's STS module. */
final class AssumedRole {
  private static final String PREFIX = "client.assume-role.";
  static final String ARN = PREFIX + "arn";

  private AssumedRole() {}

  static AwsCredentialsProvider credentials(
      Settings settings, Optional<Region> region, AwsCredentialsProvider caller) {
    List<Tag> tags =
        settings.under(PREFIX + "tags.").entrySet().stream()
            .map(tag -> Tag.builder().key(tag.getKey()).value(tag.getValue()).build())
            .toList();
    AssumeRoleRequest request =
        AssumeRoleRequest.builder()
            .roleArn(settings.require(ARN, "the ARN of the role to assume"))
            .roleSessionName(
                settings.findText(PREFIX + "session-name").orElse("serac-" + UUID.randomUUID()))
            .durationSeconds(settings.intAtLeast(900, PREFIX + "timeout-sec", 3600))
            .externalId(settings.findText(PREFIX + "external-id").orElse(null))
            .tags(tags.isEmpty() ? null : tags)
            .build();
    StsClientBuilder sts = StsClient.builder().credentialsProvider(caller);
    region.ifPresent(sts::region);
    return StsAssumeRoleCredentialsProvider.builder()
        .stsClient(sts.build())
        .refreshRequest(request)
        .build();
  }
}

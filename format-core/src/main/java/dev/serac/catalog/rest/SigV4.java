package dev.serac.catalog.rest;

import dev.serac.error.SeracException;
import dev.serac.settings.Settings;
import dev.serac.storage.aws.AwsAccess;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;

/** AWS Signature Version 4, for Glue's and S3 Tables' REST endpoints and for API Gateway. */
final class SigV4 implements Authentication {
  private static final AwsV4HttpSigner SIGNER = AwsV4HttpSigner.create();

  private final Authentication inner;
  private final AwsCredentialsProvider credentials;
  private final String service;
  private final String region;

  private SigV4(Authentication inner, Settings settings) {
    AwsAccess access = new AwsAccess(settings, "rest");
    this.inner = inner;
    this.credentials = access.credentials();
    this.service = settings.findText("rest.signing-name").orElse("execute-api");
    this.region =
        settings
            .findText("rest.signing-region")
            .or(() -> access.region().map(Region::id))
            .orElseGet(() -> new DefaultAwsRegionProviderChain().getRegion().id());
  }

  /** Signs requests that {@code inner} has already authenticated. */
  static Authentication over(Authentication inner, Settings settings) {
    return new SigV4(inner, settings);
  }

  @Override
  public Request authenticate(Request unsigned) {
    Request request = inner.authenticate(unsigned);
    SdkHttpRequest.Builder plain =
        SdkHttpRequest.builder()
            .method(SdkHttpMethod.fromValue(request.method()))
            .uri(request.uri());
    // The signature takes the Authorization header, so servers look for a token under this name.
    request
        .headers()
        .forEach(
            (name, value) ->
                plain.putHeader(
                    name.equalsIgnoreCase(Request.AUTHORIZATION) ? "Original-" + name : name,
                    value));
    Map<String, String> headers = new HashMap<>();
    try {
      SIGNER
          .sign(
              signing ->
                  signing
                      .identity(credentials.resolveCredentials())
                      .request(plain.build())
                      .payload(() -> new ByteArrayInputStream(request.body()))
                      .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                      .putProperty(AwsV4HttpSigner.REGION_NAME, region))
          .request()
          .forEachHeader((name, values) -> headers.put(name, String.join(",", values)));
    } catch (SdkException e) {
      throw SeracException.io("sign", request.toString(), e);
    }
    headers.remove("Host");
    return new Request(request.method(), request.uri(), headers, request.body());
  }

  @Override
  public boolean renew(Request refused) {
    return inner.renew(refused);
  }

  @Override
  public Map<String, String> state() {
    return inner.state();
  }
}

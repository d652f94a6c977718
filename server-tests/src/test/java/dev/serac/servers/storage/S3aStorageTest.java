package dev.serac.servers.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.serac.loopback.Relay;
import dev.serac.loopback.Seaweed;
import dev.serac.storage.Storage;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("external")
class S3aStorageTest extends ObjectStoreContract {
  S3aStorageTest() {
    super(Seaweed::s3aSettings, "s3a");
  }

  @Test
  void oneCatalogsKeysAreNotLentToAnother() {
    storage.write(folder + "/private", new byte[1]);
    Storage stranger =
        open(Seaweed.s3aSettings(relay.url()), Map.of("hadoop.fs.s3a.secret.key", "wrong"));

    assertThatThrownBy(() -> stranger.readAll(folder + "/private", 1)).hasMessageContaining("403");
  }

  @Test
  void aPublishCarriesTheUsersEncryptionSetting() throws Exception {
    Relay moto = motoWithBucket();
    open(Seaweed.s3aSettings(moto.url()), Map.of("hadoop.fs.s3a.encryption.algorithm", "AES256"))
        .publish(folder + "/encrypted", new byte[1]);

    assertThat(moto.takeRequests())
        .filteredOn(request -> request.contains("/encrypted "))
        .singleElement()
        .asString()
        .contains("x-amz-server-side-encryption: AES256", "If-None-Match: *");
  }
}

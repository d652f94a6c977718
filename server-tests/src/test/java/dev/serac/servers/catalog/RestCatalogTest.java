package dev.serac.servers.catalog;

import dev.serac.loopback.Relay;
import dev.serac.loopback.RestServer;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class RestCatalogTest extends SharedCatalogContract {
  private static final String COMMIT = "^POST \\S+/tables/t ";
  private static Relay relay;

  RestCatalogTest() {
    super(Map.of("type", "rest", "uri", relay.url() + "/", "rest-page-size", "2"));
  }

  @BeforeAll
  static void start() throws IOException {
    relay = new Relay(new RestServer(Map.of()).port());
  }

  @Test
  void aReadOutlivesItsConnection() {
    checkReadOutlivesItsConnection(relay, "^GET");
  }

  @Test
  void aLostReplyIsResolvedByLooking() {
    checkLostReplyIsResolvedByLooking(relay, COMMIT);
  }

  @Test
  void aLostRequestIsUnknownAndDeletesNothing() {
    checkLostRequestIsUnknownAndDeletesNothing(relay, COMMIT);
  }
}

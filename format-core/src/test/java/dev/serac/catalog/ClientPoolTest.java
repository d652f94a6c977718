package dev.serac.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Connections are numbered from 1, and the first is broken. */
class ClientPoolTest implements ClientPool.Connector<Integer> {
  private final ClientPool<Integer> pool = new ClientPool<>(2, this);
  private final List<Integer> closed = new ArrayList<>();
  private int opened;

  @Override
  public Integer connect() {
    return ++opened;
  }

  @Override
  public boolean works(Integer client) {
    return client != 1;
  }

  @Override
  public void disconnect(Integer client) {
    closed.add(client);
  }

  private Integer use(Integer client) throws IOException {
    if (!works(client)) {
      throw new IOException("connection reset");
    }
    return client;
  }

  @Test
  void aChangeIsNeverReplayed() {
    assertThatIOException().isThrownBy(() -> pool.run(this::use));
    assertThat(opened).isEqualTo(1);
  }

  @Test
  void aReadGoesAgainOnAConnectionThatWorks() throws IOException {
    assertThat(pool.read(this::use)).isEqualTo(2);
    assertThat(closed).containsExactly(1);
  }

  @Test
  void aConnectionInUseIsClosedWhenItsCallEnds() {
    pool.run(
        client -> {
          pool.close();
          return assertThat(closed).hasSize(0);
        });
    assertThat(closed).containsExactly(1);
  }
}

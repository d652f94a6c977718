package dev.serac.loopback;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes TCP connections on to a server. It can record, delay, edit and lose what they carry. */
public final class Relay {
  private static final Pattern HTTP_HEAD =
      Pattern.compile("(?s)(GET|HEAD|PUT|POST|DELETE) \\S+ HTTP/1\\.1\r\n.*?\r\n\r\n");

  private static final String CONTINUE = "HTTP/1.1 100";

  private record Loss(Pattern request, AtomicInteger toSpare, boolean delivered) {
    Loss(String regex, int toSpare, boolean delivered) {
      this(Pattern.compile(regex, Pattern.DOTALL), new AtomicInteger(toSpare), delivered);
    }

    boolean strikes(String text) {
      return request.matcher(text).find() && toSpare.getAndDecrement() == 0;
    }
  }

  private final ServerSocket listener = Program.listen();
  private final int serverPort;
  private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();
  private final AtomicReference<@Nullable Loss> nextLoss = new AtomicReference<>();
  private final AtomicInteger roundsAnswered = new AtomicInteger();
  private volatile Duration delay = Duration.ZERO;
  private volatile UnaryOperator<String> edit = UnaryOperator.identity();

  public Relay(int serverPort) throws IOException {
    this.serverPort = serverPort;
    inBackground(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  public String url() {
    return "http://" + Program.LOOPBACK + ":" + port();
  }

  /** The first line and headers of each HTTP request since the last call. */
  public List<String> takeRequests() {
    List<String> taken = new ArrayList<>();
    requests.drainTo(taken);
    return taken;
  }

  /**
   * The longest chain of HTTP requests since the last call, each sent after the one before was
   * answered. Requests that are sent together count as one only if a delay makes them overlap.
   */
  public int takeRounds() {
    return roundsAnswered.getAndSet(0);
  }

  public void delayEachRequest(Duration added) {
    delay = added;
  }

  public void editEachRequest(UnaryOperator<String> change) {
    edit = change;
  }

  /** Lets the next matching request through, and hangs up when the server answers it. */
  public void loseReplyTo(String regex) {
    loseReplyTo(regex, 0);
  }

  /** The same, after sparing some matching requests. */
  public void loseReplyTo(String regex, int spared) {
    nextLoss.set(new Loss(regex, spared, true));
  }

  /** Hangs up in place of passing on the next matching request. */
  public void loseRequest(String regex) {
    nextLoss.set(new Loss(regex, 0, false));
  }

  /** Whether the loss that was last asked for has happened. */
  public boolean hasLost() {
    return nextLoss.get() == null;
  }

  private void accept() throws IOException {
    while (!listener.isClosed()) {
      Link link = new Link(listener.accept(), new Socket(listener.getInetAddress(), serverPort));
      inBackground(link::passRequests);
      inBackground(link::passReplies);
    }
  }

  private interface Work {
    void run() throws IOException, InterruptedException;
  }

  private static void inBackground(Work work) {
    Program.THREADS.execute(
        () -> {
          try {
            work.run();
          } catch (IOException | InterruptedException hungUp) {
            // Either end may close a connection at any time.
          }
        });
  }

  private final class Link {
    private final Socket client;
    private final Socket server;
    private volatile boolean losingReply;
    private volatile int round;

    Link(Socket client, Socket server) throws IOException {
      this.client = client;
      this.server = server;
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
    }

    void passRequests() throws IOException, InterruptedException {
      byte[] buffer = new byte[1 << 16];
      try (client;
          server) {
        for (int count; (count = client.getInputStream().read(buffer)) >= 0; ) {
          String text = new String(buffer, 0, count, ISO_8859_1);
          Matcher head = HTTP_HEAD.matcher(text);
          if (head.lookingAt()) {
            requests.add(head.group());
            round = roundsAnswered.get() + 1;
            text = edit.apply(text);
            Thread.sleep(delay.toMillis());
          }
          Loss loss = nextLoss.get();
          if (loss != null && loss.strikes(text)) {
            nextLoss.set(null);
            if (!loss.delivered) {
              return;
            }
            losingReply = true;
          }
          server.getOutputStream().write(text.getBytes(ISO_8859_1));
        }
      }
    }

    void passReplies() throws IOException {
      byte[] buffer = new byte[1 << 16];
      try (client;
          server) {
        for (int count; (count = server.getInputStream().read(buffer)) >= 0; ) {
          if (!new String(buffer, 0, Math.min(count, CONTINUE.length()), ISO_8859_1)
              .equals(CONTINUE)) {
            if (losingReply) {
              return;
            }
            roundsAnswered.accumulateAndGet(round, Math::max);
          }
          client.getOutputStream().write(buffer, 0, count);
        }
      }
    }
  }
}

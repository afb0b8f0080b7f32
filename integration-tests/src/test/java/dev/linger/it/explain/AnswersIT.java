package dev.linger.it.explain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Cli;
import dev.linger.it.harness.Emissions;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import dev.linger.it.harness.Report;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a recording says about a leak while its JVM still runs. */
class AnswersIT {
  /** Sessions are made in one place, registered in another, and closed without being removed. */
  public static final class Gateway {
    static final Map<String, Session> REGISTRY = new ConcurrentHashMap<>();

    private Gateway() {}

    enum Phase {
      OPEN,
      CLOSED
    }

    static final class Session {
      final byte[] buffer = new byte[300];
      final String token;
      Phase phase = Phase.OPEN;

      Session(String token) {
        this.token = token;
      }
    }

    static Session connect(int number) {
      return new Session("secret-token-" + number);
    }

    static void register(Session session) {
      REGISTRY.put(session.token, session);
    }

    public static void main(String[] arguments) throws InterruptedException {
      for (int number = 0; ; number++) {
        Session session = connect(number);
        register(session);
        session.phase = number % 100 == 0 ? Phase.OPEN : Phase.CLOSED;
        if (number % 100 == 0) {
          Thread.sleep(10);
        }
      }
    }
  }

  @TempDir Path folder;

  @Test
  void theAgentsOwnSearchesFindWhoAddsAndWhatStateTheEntriesAreInAndKeepNoValue() throws Exception {
    Path file = folder.resolve("gateway.jfr");
    try (Child gateway =
        Jvm.of(Jdk.current(), Gateway.class).flags("-Xmx512m").agent("file=" + file).start()) {
      for (int seconds = 0; seconds < 60 && !isExplained(file); seconds++) {
        assertThat(gateway.endsWithin(Duration.ofSeconds(1))).isFalse();
      }
      assertThat(Cli.run("heap", gateway.pid(), "--examples", 1).orFail().out())
          .contains("example: secret-token-");
      gateway.kill();
    }

    JsonNode leak = Report.of(file).suspects().get(0).json();
    assertThat(leak.required("addedAt").toString())
        .contains("Gateway.register:")
        .doesNotContain("Gateway.connect:");
    JsonNode state = leak.required("states").get(0);
    assertThat(state.required("value").asText()).isEqualTo("CLOSED");
    assertThat(state.required("objects").asDouble() / state.required("of").asDouble())
        .isBetween(0.98, 0.995);
    assertThat(leak.required("inside").findValuesAsText("step"))
        .anyMatch(step -> step.endsWith("Session.buffer"));
    assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("secret-token");
  }

  private static boolean isExplained(Path file) {
    return Files.exists(file) && !Emissions.lastIn(file).explanation().breakdowns().isEmpty();
  }
}

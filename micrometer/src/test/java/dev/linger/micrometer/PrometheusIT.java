package dev.linger.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.shop.Shop;
import dev.linger.LeakProfiler;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The whole way: the agent, Spring Boot, a scrape, and the rules that are shipped. */
@Tag("ci")
class PrometheusIT {
  @TempDir Path folder;
  private final List<Process> children = new ArrayList<>();
  private String prometheus = "";

  @AfterEach
  void stop() {
    children.forEach(child -> child.destroyForcibly().onExit().join());
  }

  @Test
  void aLeakingServiceFiresTheAlertsAndAHealthyOneDoesNot() throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(entry -> Files.isExecutable(Path.of(entry, "prometheus"))),
        "needs prometheus on the PATH");
    startShop("leaking", Integer.MAX_VALUE);
    startShop("healthy", 10);
    String leaking = addressOf("leaking");
    String healthy = addressOf("healthy");
    startPrometheus(leaking, healthy);

    patiently()
        .untilAsserted(
            () -> {
              assertThat(labels("ALERTS{alertstate='firing'}", "alertname"))
                  .containsExactlyInAnyOrder("MemoryLeak", "MemoryLeakNearLimit");
              assertThat(labels("linger_verdict{verdict='healthy'} == 1", "instance"))
                  .containsExactly(healthy);
            });

    String everFired = "max_over_time(ALERTS{alertstate='firing'}[1h])";
    assertThat(labels(everFired, "instance")).containsOnly(leaking);
    assertThat(labels(everFired, "holder")).containsOnly("com.shop.Shop.RECEIPTS");
    assertThat(get("alerts").findValuesAsString("summary"))
        .isNotEmpty()
        .allMatch(summary -> summary.startsWith("com.shop.Shop.RECEIPTS leaks in " + leaking));
    assertThat(labels("linger_cpu_seconds_total > 0", "instance"))
        .containsExactlyInAnyOrder(leaking, healthy);
    assertThat(labels("linger_leak_growth_bytes_per_second > 0", "instance"))
        .containsExactly(leaking);
  }

  private static ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(500))
        .ignoreExceptions();
  }

  private void startShop(String name, int kept) throws IOException, URISyntaxException {
    Path agent =
        Path.of(LeakProfiler.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    start(
        name,
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xmx512m",
        "-XX:TieredStopAtLevel=1",
        "-Djava.io.tmpdir=" + folder,
        "-javaagent:" + agent + "=start=false,dump-every=3s",
        "-cp",
        System.getProperty("java.class.path"),
        Shop.class.getName(),
        Integer.toString(kept),
        name + ".port");
  }

  private String addressOf(String name) {
    Path file = folder.resolve(name + ".port");
    return "127.0.0.1:"
        + patiently().until(() -> Files.readString(file), port -> port.endsWith("\n")).strip();
  }

  private void startPrometheus(String... targets) throws IOException {
    // Only the minutes for which the rules wait are changed.
    Files.writeString(
        folder.resolve("rules.yml"),
        Files.readString(Path.of("linger-alerts.yml")).replaceAll("for: \\d+m", "for: 2s"));
    Files.writeString(
        folder.resolve("prometheus.yml"),
        """
        global: {scrape_interval: 1s, evaluation_interval: 1s}
        rule_files: [rules.yml]
        scrape_configs:
          - job_name: shop
            metrics_path: /actuator/prometheus
            static_configs: [{targets: ["%s"]}]
        """
            .formatted(String.join("\", \"", targets)));
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      prometheus = "127.0.0.1:" + free.getLocalPort();
    }
    start(
        "prometheus",
        "prometheus",
        "--config.file=prometheus.yml",
        "--storage.tsdb.path=data",
        "--web.listen-address=" + prometheus);
  }

  private void start(String name, String... command) throws IOException {
    children.add(
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target", name + ".log").toFile())
            .start());
  }

  /** One label of each series that a query returns. */
  private List<String> labels(String query, String label) throws IOException {
    return get("query?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8))
        .findValuesAsString(label);
  }

  private JsonNode get(String request) throws IOException {
    try (InputStream in =
        URI.create("http://" + prometheus + "/api/v1/" + request).toURL().openStream()) {
      return JsonMapper.shared().readTree(in);
    }
  }
}

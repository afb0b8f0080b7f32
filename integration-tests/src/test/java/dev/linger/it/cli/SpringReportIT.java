package dev.linger.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.ShopService;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Spring Boot service that leaks Micrometer tags, far below the user's own frame. */
@Tag("slow")
class SpringReportIT {
  private static final String OWN_LINE = "com.example.shop.Orders.order:";

  @Test
  void bothFirstScreensNameTheHolderAndTheUsersLine(@TempDir Path folder) throws IOException {
    Shell shell = new Shell(folder);
    try (ShopService shop =
        ShopService.start(
            ShopService.jvm(Jdk.current())
                .flags("-Xmx256m", "-XX:TieredStopAtLevel=1")
                .arguments("--leak=true")
                .timeout(Duration.ofMinutes(5))
                .in(folder))) {
      shop.order();
      long pid = shop.process().pid();
      shell.linger("attach", pid, "start", "interval=32k").orFail();
      for (int i = 0; i < 10_000; i++) {
        shop.order();
      }
      shell.linger("attach", pid, "dump", "gc=true", "cutoff=60s", "-o", "shop.jfr").orFail();
    }

    String text = shell.linger("report", "shop.jfr").orFail().out();
    shell.linger("report", "shop.jfr", "-o", "shop.html").orFail();
    JsonNode page =
        Browser.evaluate(
            folder.resolve("shop.html"),
            "return all('h1, h2, .yours').filter(onScreen).map((line) => line.textContent).join(' ');");

    assertThat(text.lines().limit(24).collect(Collectors.joining("\n")))
        .startsWith("LEAK  MeterRegistry.")
        .contains("your code    " + OWN_LINE, "<== holder");
    assertThat(page.asText()).contains("MeterRegistry.", "Your code " + OWN_LINE);
  }
}

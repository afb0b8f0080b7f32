package dev.linger.it.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.linger.it.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens a page in headless Chromium. */
final class Browser {
  private static final Pattern RESULT = Pattern.compile("data-result=\"([^\"]*)\"");

  private static final String TOOLS =
      """
      const find = (selector) => document.querySelector(selector);
      const all = (selector) => [...document.querySelectorAll(selector)];
      const texts = (selector) => all(selector).map((element) => element.textContent);
      const settle = () => new Promise((done) => setTimeout(done, 50));
      const press = (key) =>
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      const type = (selector, text) => {
        find(selector).value = text;
        find(selector).dispatchEvent(new Event("input"));
      };
      const onScreen = (element) => {
        const box = element.getBoundingClientRect();
        return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight;
      };
      const painted = (canvas) =>
        canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some((v) => v);
      """;

  private static final int NARROWEST_WINDOW = 500;

  private Browser() {}

  /** Chromium makes no narrower window, but a frame is a viewport of its own. */
  private static String framed(String html, int width) {
    return "<!DOCTYPE html><meta charset=utf-8><body><iframe style='border: 0' width=%d height=780 srcdoc=\"%s\"></iframe>"
        .formatted(width, html.replace("&", "&amp;").replace("\"", "&quot;"));
  }

  /** Runs a function's body after the page's own scripts. Any console message is a failure. */
  static JsonNode evaluate(Path page, String body) throws IOException {
    return evaluate(page, 1280, body);
  }

  /** The same in a window of this width. The body may use the functions of {@link #TOOLS}. */
  static JsonNode evaluate(Path page, int width, String body) throws IOException {
    assumeTrue(Shell.has("chromium"), "needs chromium on the PATH");
    String probe =
        """
        <script>
        (async () => { await new Promise((done) => addEventListener("load", done)); %s })().then((result) => {
          const bytes = new TextEncoder().encode(JSON.stringify(result));
          top.document.body.dataset.result = btoa(String.fromCharCode(...bytes));
        });
        </script>
        """
            .formatted(TOOLS + body);
    Path folder = Files.createTempDirectory(page.getParent(), "browser");
    String html = Files.readString(page) + probe;
    Path probed =
        Files.writeString(
            folder.resolve("page.html"), width < NARROWEST_WINDOW ? framed(html, width) : html);
    Outcome outcome =
        new Shell(folder)
            .run(
                "chromium",
                Shell.isRoot() ? List.of("--no-sandbox") : List.of(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--enable-logging=stderr",
                "--window-size=" + width + ",800",
                "--virtual-time-budget=2000",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                probed.toUri())
            .orFail();
    assertThat(outcome.err().lines().filter(line -> line.contains("CONSOLE"))).isEmpty();
    Matcher result = RESULT.matcher(outcome.out());
    assertThat(result.find()).as("the probe ran").isTrue();
    return new ObjectMapper().readTree(Base64.getDecoder().decode(result.group(1)));
  }
}

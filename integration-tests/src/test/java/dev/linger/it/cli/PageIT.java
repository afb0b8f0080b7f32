package dev.linger.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.linger.it.explain.Actors;
import dev.linger.it.harness.Build;
import dev.linger.it.harness.Child;
import dev.linger.it.harness.Jdk;
import dev.linger.it.harness.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pages in Chromium. The native leak and the healthy run are recordings of format 1. */
@Tag("ci")
class PageIT {
  private static final Path FORMAT_1 = Build.ROOT.resolve("events/src/test/resources/format-1");

  @TempDir static Path folder;
  private static Shell shell;
  private static Path leak;

  @BeforeAll
  static void record() throws IOException {
    shell = new Shell(folder);
    for (String name : List.of("native.jfr", "healthy.jfr")) {
      Files.copy(FORMAT_1.resolve(name), folder.resolve(name));
    }
    try (Child orders =
        Jvm.of(Jdk.current(), Orders.class)
            .flags("-Xmx256m")
            .agent("file=leak.jfr")
            .in(folder)
            .start()) {
      Jvm.of(Jdk.current(), Service.class).agent("file=brief.jfr").in(folder).run();
      orders.finish().orFail();
    }
    leak = page("leak", "report", "leak.jfr");
  }

  private static Path page(String name, Object... command) {
    shell.linger(List.of(command), "-o", name + ".html").orFail();
    return folder.resolve(name + ".html");
  }

  private static List<String> texts(JsonNode array) {
    List<String> texts = new ArrayList<>();
    array.forEach(item -> texts.add(item.asText()));
    return texts;
  }

  @Test
  void aLeaksFirstScreenSaysWhatToFixAndItsChartCanBeReadAndDragged() throws IOException {
    JsonNode seen =
        Browser.evaluate(
            leak,
            """
            const seen = { requests: performance.getEntriesByType("resource").length };
            seen.firstScreen = all("h1, .yours, .advice, .suspect .holder, .suspect td").filter(onScreen).map((e) => e.textContent);
            seen.marked = texts(".suspect .path .holder");

            seen.copied = [];
            Object.defineProperty(navigator, "clipboard", { value: { writeText: async (text) => seen.copied.push(text) } });
            all(".suspect .copy").forEach((button) => button.click());

            const over = find(".suspect .u-over");
            const box = over.getBoundingClientRect();
            const drawing = () => find(".suspect canvas").toDataURL();
            const before = drawing();
            for (const [name, x] of [["mouseenter", 40], ["mousemove", 40], ["mousedown", 40], ["mousemove", 44], ["mousemove", 200], ["mouseup", 200]]) {
              const at = { clientX: box.left + x, clientY: box.top + 30, movementX: 4, bubbles: true };
              over.dispatchEvent(new MouseEvent(name, at));
              await settle();
            }
            seen.unchangedByDrag = painted(find(".suspect canvas")) && drawing() === before;
            seen.legend = find(".suspect .u-legend").textContent;

            const background = () => getComputedStyle(document.body).backgroundColor;
            const firstTheme = background();
            find("#theme").click();
            seen.themeChanged = background() !== firstTheme;
            return seen;
            """);

    assertThat(seen.get("requests").asInt()).isZero();
    assertThat(String.join("\n", texts(seen.get("firstScreen"))))
        .containsPattern("^Leak Orders.KEPT holds .* entries, growing .* since .*\\d\\d:\\d\\d")
        .contains(
            "Your code " + Orders.class.getName() + ".keepTheReceiptOfAnOrder:",
            "gains more than it gives back",
            "Orders.keepAudit:");
    assertThat(texts(seen.get("marked")))
        .containsExactly("static " + Orders.class.getName() + ".KEPT holder");
    assertThat(seen.at("/copied/0").asText())
        .startsWith("static " + Orders.class.getName() + ".KEPT\n");
    assertThat(seen.at("/copied/1").asText().lines())
        .hasSizeGreaterThan(55)
        .last()
        .asString()
        .contains("Orders.main");
    assertThat(seen.get("unchangedByDrag").asBoolean()).isTrue();
    assertThat(seen.get("legend").asText()).containsPattern("\\d\\d:\\d\\d:\\d\\d.*\\d MB");
    assertThat(seen.get("themeChanged").asBoolean()).isTrue();
  }

  @Test
  void theTreesShowAllRowsLeadToMatchesAndZoomOutAgain() throws IOException {
    JsonNode seen =
        Browser.evaluate(
            leak,
            """
            const graph = find("#flame");
            const out = graph.parentElement.querySelector(".out");
            const seen = { red: texts("#flame .suspect"), outAtFirst: out.disabled };
            seen.cutOff = all("#flame button").some((b) => b.getBoundingClientRect().bottom > graph.getBoundingClientRect().bottom + 1);

            find("#search").focus();
            type("#search", "orders.KEEPTHE");
            seen.match = texts("#flame .match");
            seen.matchOnScreen = onScreen(find("#flame .match")) && onScreen(find("#search"));
            type("#search", "keepAudit");
            press("Enter");
            seen.zoomedWidth = find("#flame .match").style.width;
            seen.outOnScreen = !out.disabled && onScreen(out);
            out.click();
            seen.widthAfterOut = find("#flame .match").style.width;
            press("ArrowDown");
            seen.focused = document.activeElement.textContent;

            const match = find("#flame .match");
            match.style.width = "70px";
            const [label, frame] = [match.querySelector("bdi"), match].map((e) => e.getBoundingClientRect());
            seen.keepsMethod = label.left < frame.left && label.right <= frame.right;

            const holder = () => all("#holders button").find((button) => button.textContent.endsWith("Orders.KEPT"));
            seen.holderIsRed = holder().classList.contains("suspect");
            holder().click();
            seen.underHolder = texts("#holders button");
            seen.holderWidth = holder().style.width;
            return seen;
            """);

    assertThat(texts(seen.get("red")))
        .contains("Orders.keepTheReceiptOfAnOrder", "Orders.keepAudit");
    assertThat(seen.get("cutOff").asBoolean()).isFalse();
    assertThat(texts(seen.get("match"))).containsOnly("Orders.keepTheReceiptOfAnOrder");
    for (String fact :
        List.of("outAtFirst", "matchOnScreen", "outOnScreen", "keepsMethod", "holderIsRed")) {
      assertThat(seen.get(fact).asBoolean()).as(fact).isTrue();
    }
    assertThat(seen.get("zoomedWidth").asText()).isEqualTo("100%");
    assertThat(seen.get("widthAfterOut").asText()).isNotEqualTo("100%");
    assertThat(seen.get("focused").asText()).isEqualTo("Orders.main");
    assertThat(texts(seen.get("underHolder")))
        .startsWith("all", "static Orders.KEPT", "byte[]", "long[]");
    assertThat(seen.get("holderWidth").asText()).isEqualTo("100%");
  }

  @Test
  void aNativeLeakBreaksNoNumberInANarrowWindow() throws IOException {
    JsonNode seen =
        Browser.evaluate(
            page("native", "report", "native.jfr"),
            400,
            """
            const broken = [];
            const nodes = document.createTreeWalker(find("main").parentElement, NodeFilter.SHOW_TEXT);
            let figures = 0;
            while (nodes.nextNode()) {
              for (const figure of nodes.currentNode.data.matchAll(/\\d[\\d,.]* [KMG]B|\\d+,\\d+/g)) {
                const range = new Range();
                range.setStart(nodes.currentNode, figure.index);
                range.setEnd(nodes.currentNode, figure.index + figure[0].length);
                const lines = new Set([...range.getClientRects()].map((box) => box.top)).size;
                figures += lines === 1;
                lines > 1 && broken.push(figure[0]);
              }
            }
            const overflows = document.documentElement.scrollWidth > innerWidth;
            return { broken, figures, overflows, heading: find("h1").textContent, advice: find(".advice").textContent };
            """);

    assertThat(seen.get("heading").asText()).containsPattern("^Leak .* MB of native memory");
    assertThat(seen.get("advice").asText()).isNotBlank();
    assertThat(seen.get("figures").asInt()).isGreaterThan(20);
    assertThat(seen.get("broken")).isEmpty();
    assertThat(seen.get("overflows").asBoolean()).isFalse();
  }

  @Tag("ci")
  @Test
  void noPageScrollsSidewaysOnAPhoneEvenWithEverythingUnfolded() throws IOException {
    List<Path> pages =
        new ArrayList<>(List.of(leak, page("unfixed", "diff", "leak.jfr", "leak.jfr")));
    try (Child actors =
        Jvm.of(Jdk.current(), Actors.class)
            .libraries("pekko-*", "scala-library", "config")
            .start()) {
      actors.await("ready");
      pages.add(page("actors", "heap", actors.pid(), "--class", "Order", "--examples", 3));
      Jdk.current()
          .run("jcmd", actors.pid(), "GC.heap_dump", folder.resolve("actors.hprof"))
          .orFail();
      Files.writeString(
          folder.resolve("empty.json"),
          "{\"dumpedAt\": \"2020-01-01T00:00:00Z\", \"heap\": {}, \"holders\": []}");
      pages.add(page("grown", "diff", "empty.json", "actors.hprof"));
    }
    for (Path page : pages) {
      JsonNode seen =
          Browser.evaluate(
              page,
              400,
              """
          all("details").forEach((details) => (details.open = true));
          await settle();
          return { window: innerWidth, page: document.documentElement.scrollWidth };
          """);

      assertThat(seen.get("window").asInt()).isEqualTo(400);
      assertThat(seen.get("page").asInt()).as("%s", page).isLessThanOrEqualTo(400);
    }
  }

  @Test
  void aHealthyRunExplainsItsTermsAndTheArrowKeysReachEveryPoint() throws IOException {
    JsonNode seen =
        Browser.evaluate(
            page("healthy", "report", "healthy.jfr"),
            """
            const chart = find("[data-chart=heap]");
            const times = data.charts.heap.x;
            chart.focus();
            const read = [];
            for (const _ of times) {
              press("ArrowLeft");
              await settle();
              read.push(chart.querySelector(".u-value").textContent);
            }
            return {
              heading: find("h1").textContent,
              distinctTimes: new Set(times).size === times.length,
              reachedFirst: read.at(-1) === new Date(times[0] * 1000).toISOString().slice(11, 19),
              heap: texts("[data-chart=heap] .u-label"),
              metaspace: texts("[data-chart=metaspace] .u-label"),
              series: texts("#memory .u-label"),
              terms: texts("#terms dt"),
              link: find("#memory a").hash,
            };
            """);

    assertThat(seen.get("heading").asText()).startsWith("Healthy No steady growth above");
    assertThat(seen.get("distinctTimes").asBoolean()).isTrue();
    assertThat(seen.get("reachedFirst").asBoolean()).isTrue();
    assertThat(texts(seen.get("heap"))).containsExactly("Time", "After collection", "Sampled");
    assertThat(texts(seen.get("metaspace"))).contains("Metaspace");
    assertThat(texts(seen.get("series"))).contains("Unexplained");
    assertThat(texts(seen.get("series")))
        .filteredOn(label -> !List.of("Time", "Age").contains(label))
        .isSubsetOf(texts(seen.get("terms")));
    assertThat(seen.get("link").asText()).isEqualTo("#terms");
  }

  @Test
  void anInconclusiveRunSaysWhatIsMissingAndStillShowsItsHolders() throws IOException {
    JsonNode seen =
        Browser.evaluate(
            page("brief", "report", "brief.jfr"),
            """
            return { header: find("header").innerText, holders: all("#holders button").length, red: all(".graph .suspect").length };
            """);

    assertThat(seen.get("header").asText()).contains("INCONCLUSIVE", "too short");
    assertThat(seen.get("holders").asInt()).isGreaterThan(1);
    assertThat(seen.get("red").asInt()).isZero();
  }

  @Tag("slow")
  @Test
  void aFleetLeadsWithItsJvmsEachLinkedToItsLeak() throws IOException {
    JsonNode seen =
        Browser.evaluate(
            page("fleet", "report", "healthy.jfr", "leak.jfr", "native.jfr"),
            """
            return {
              heading: find("h1").textContent,
              rows: all("#fleet tbody tr").filter(onScreen).map((row) => row.cells[0].textContent),
              links: all("#fleet a").map((link) => find(link.hash).querySelector("h2").textContent.startsWith(link.textContent)),
              native: find("#native h2").textContent,
            };
            """);

    assertThat(seen.get("heading").asText()).isEqualTo("Leak 2 of 3 JVMs leak");
    assertThat(texts(seen.get("rows"))).containsExactly("leak.jfr", "native.jfr", "healthy.jfr");
    assertThat(texts(seen.get("links"))).containsExactly("true", "true");
    assertThat(seen.get("native").asText()).isEqualTo("Native memory in all 3 JVMs");
  }

  @Test
  void aDiffGivesBothLengthsAndTheLaterFloor() throws IOException {
    JsonNode seen =
        Browser.evaluate(
            page("diff", "diff", "leak.jfr", "healthy.jfr"),
            """
            return { header: find("header").innerText, leaks: texts(".suspect h2") };
            """);

    assertThat(seen.get("header").asText())
        .containsPattern("Before: leak \\(leak.jfr\\), [\\d.]+ s recorded")
        .containsPattern(
            "After: healthy \\(healthy.jfr\\), [\\d.]+ s recorded, with a floor of [\\d.]+ MB");
    assertThat(texts(seen.get("leaks"))).containsExactly("Leak vanished: Orders.KEPT");
  }
}

package dev.linger.analyzer.format;

import static dev.linger.analyzer.Recorded.report;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.linger.analyzer.Recorded;
import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.Gate;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Category;
import dev.linger.events.Holder;
import dev.linger.events.Site;
import dev.linger.events.verdict.judge.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FirstScreenTest {
  private static final String HOLDER = "io.metrics.Registry.meters";
  private static final Site DEEP =
      new Site(
          Category.HEAP,
          "java.lang.Object[]",
          Stream.of(
                  List.of("java.util.Arrays.copyOf:3481"),
                  frames("io.metrics.Inner", 26),
                  List.of("io.metrics.Registry.counter:9", "com.shop.Storefront.doGet:37"),
                  frames("org.web.Filter", 20),
                  List.of("...", "com.shop.Auth.doFilter:12"),
                  frames("org.web.Server", 5))
              .flatMap(List::stream)
              .toList());
  private static final Site SOCKETS =
      new Site(
          Category.DESCRIPTOR,
          "socket",
          List.of("libnio.so!socket0", "sun.nio.ch.Net.socket0", "com.shop.Probe.ping:8"));

  private final TimeZone original = TimeZone.getDefault();

  private static List<String> frames(String type, int count) {
    return IntStream.range(0, count).mapToObj(i -> type + ".m" + i + ":1").toList();
  }

  private static Recorded tags() {
    return Recorded.healthy("a")
        .growing(DEEP, HOLDER, 400)
        .holding(HOLDER, 40_000_000, Holder.Accuracy.COUNTED, "java.lang.Object[]")
        .packages("com.shop");
  }

  private static List<String> screen(Report report) {
    return TextReport.of(report, Ink.PLAIN, 10).lines().limit(24).toList();
  }

  private static JsonObject suspect(Report report) {
    return JsonParser.parseString(JsonReport.of(report))
        .getAsJsonObject()
        .getAsJsonArray("suspects")
        .get(0)
        .getAsJsonObject();
  }

  @BeforeEach
  void readInUtc() {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
  }

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(original);
  }

  @Test
  void theTitleIsTheHolderAndTheNextLineIsTheUsersOwn() {
    List<String> screen = screen(report(tags()));

    assertThat(screen.get(0))
        .matches(
            "LEAK  Registry.meters holds 38 MB in 4,100 entries, growing 3\\d MB/min since 09:41; heap full in about [\\d.]+ min");
    assertThat(screen.get(1)).isEqualTo("your code    com.shop.Storefront.doGet:37");
    assertThat(screen)
        .filteredOn(line -> line.contains("<== holder"))
        .singleElement()
        .asString()
        .contains(HOLDER);
  }

  @Test
  void libraryFramesFoldAroundEachOfTheUsers() {
    assertThat(
            screen(report(tags())).stream()
                .map(line -> line.substring(Math.min(13, line.length()))))
        .containsSequence(
            "  java.util.Arrays.copyOf:3481",
            "  io.metrics.Inner.m0:1",
            "  ... 25 frames",
            "  io.metrics.Registry.counter:9",
            "* com.shop.Storefront.doGet:37",
            "  ... over 20 frames",
            "* com.shop.Auth.doFilter:12",
            "  ... 5 frames");
  }

  @Test
  void theUsersCodeIsGivenOrDetectedAndNeverGuessed() {
    Report unnamed = report(Recorded.healthy("a").growing(DEEP, HOLDER, 400));

    assertThat(suspect(unnamed).get("ownFrame").isJsonNull()).isTrue();
    assertThat(screen(unnamed)).noneMatch(line -> line.startsWith("your code"));
    assertThat(suspect(unnamed.withPackages(List.of("org.web"))).get("ownFrame").getAsString())
        .isEqualTo("org.web.Filter.m0:1");
    assertThat(suspect(report(Recorded.leaking("a"))).get("ownFrame").getAsString())
        .isEqualTo("com.shop.Sessions.open:41");
  }

  @Test
  void aSecondHolderStandsBesideTheFirst() {
    Report report = report(tags().alsoHeld(HOLDER, "com.shop.Audit.SEEN", 39_000_000));

    assertThat(screen(report))
        .contains("also held by com.shop.Audit.SEEN")
        .anyMatch(line -> line.endsWith("clearing all of its holders frees 37 MB of heap"));
    assertThat(suspect(report).get("holder").getAsString()).isEqualTo(HOLDER);
    assertThat(suspect(report).get("retainedBytes").getAsLong()).isEqualTo(39_000_000);
    assertThat(suspect(report).get("alsoHeldBy").toString())
        .startsWith("[[\"static com.shop.Audit.SEEN\"");
  }

  @Test
  void aLeakWithSeveralSitesShowsTheMainOnes() {
    Report report = report(tags().growing(Recorded.SESSIONS, HOLDER, 100));

    assertThat(String.join("\n", screen(report)))
        .containsSubsequence(
            "main sites",
            "38 MB  com.shop.Storefront.doGet:37",
            "9.5 MB  com.shop.Sessions.open:41");
  }

  @Test
  void timesOfDayAreTheReadersAndAllowForAPause() {
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kolkata"));

    String text = TextReport.of(report(tags().suspended(45_000, Duration.ofDays(1))), Ink.PLAIN, 0);

    assertThat(text)
        .contains("since 2026-01-05 15:11;", "60 s recorded until 2026-01-06 15:12 UTC+05:30");
  }

  @Test
  void descriptorsGoByTheirCountInReportCheckAndDiff() {
    Report report =
        report(Recorded.healthy("a").growingNatively(SOCKETS, 256, 600).packages("com.shop"));
    Diff diff = Diff.of(report(Recorded.healthy("b")), report);

    assertThat(screen(report).get(0))
        .matches(
            "LEAK  about 600 open descriptors from Probe.ping:8, growing [56]\\d\\d/min since .*");
    assertThat(screen(report).get(2)).contains("faster than they are closed");
    assertThat(suspect(report).get("kind").getAsString()).isEqualTo("native");
    assertThat(suspect(report).get("count").getAsLong()).isEqualTo(600);
    assertThat(new Gate(10 << 20, Set.of()).judge(report)).isEqualTo(Verdict.LEAK);
    assertThat(new String(Format.TEXT.write(diff, Ink.PLAIN, 10), UTF_8))
        .contains("LEAK APPEARED  +600 descriptors (0 -> 600)");
  }

  @Test
  void aBlockFromMallocNamesItsLibrary() {
    Site batch =
        new Site(
            Category.MALLOC,
            "librocks.so",
            List.of(
                "librocks.so!rocks::Batch::Put", "org.rocks.Batch.put", "com.shop.Store.save:3"));
    Report report =
        report(Recorded.healthy("a").growingNatively(batch, 100_000, 400).packages("com.shop"));

    assertThat(screen(report).get(0)).startsWith("LEAK  38 MB of native memory from Store.save:3");
    assertThat(suspect(report).get("category").getAsString()).isEqualTo("malloc");
    assertThat(suspect(report).get("library").getAsString()).isEqualTo("librocks.so");
  }

  @Test
  void aFleetLeadsWithHowManyOfItsJvmsLeak() {
    assertThat(screen(report(Recorded.healthy("c"), Recorded.leaking("a"), Recorded.leaking("b"))))
        .startsWith(
            "LEAK  2 of 3 JVMs leak",
            "  leak          a: Sessions.OPEN holds 38 MB",
            "  leak          b: Sessions.OPEN holds 38 MB",
            "  healthy       c")
        .anyMatch(line -> line.startsWith("LEAK  Sessions.OPEN holds 76 MB over 2 JVMs"));
  }

  @Test
  void aDiffGivesBothLengthsAndTheLaterFloor() {
    Diff diff = Diff.of(report(Recorded.leaking("a")), report(new Recorded("b", 70_000)));

    assertThat(new String(Format.TEXT.write(diff, Ink.PLAIN, 10), UTF_8))
        .contains(
            "before  leak (a), 60 s recorded",
            "after   healthy (b), 70 s recorded, with a floor of 3.1 MB");
  }
}

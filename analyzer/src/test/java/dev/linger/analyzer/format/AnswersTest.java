package dev.linger.analyzer.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.linger.analyzer.Recorded;
import dev.linger.analyzer.explain.KnownCause;
import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Branch;
import dev.linger.events.Holder;
import dev.linger.events.State;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class AnswersTest {
  private static final String OPEN = "com.shop.Sessions.OPEN";
  private static final Branch INBOX =
      new Branch(
          1, "com.shop.Session.inbox", 39_000_000, 8_000, 200, 38_000_000, "com.shop.Order", 4_000);
  private static final Branch BODY =
      new Branch(2, "com.shop.Order.body", 38_000_000, 4_000, 4_000, 9_500, "byte[]", 4_000);

  private static Recorded leak() {
    return Recorded.leaking("a")
        .holding(OPEN, 40_000_000, Holder.Accuracy.COUNTED, "com.shop.Session")
        .packages("com.shop");
  }

  private static String text(Recorded jvm) {
    return TextReport.of(Recorded.report(jvm), Ink.PLAIN, 0);
  }

  private static JsonObject suspect(Recorded jvm) {
    return JsonParser.parseString(JsonReport.of(Recorded.report(jvm)))
        .getAsJsonObject()
        .getAsJsonArray("suspects")
        .get(0)
        .getAsJsonObject();
  }

  private static State state(String field, String value, long objects) {
    return new State("com.shop.Session", field, value, objects, 10_000);
  }

  @Test
  void theFirstLinesSayWhoAddsWhichObjectHasMostAndWhereItsThreadWaits() {
    Recorded jvm =
        leak()
            .addedBy("com.shop.Sessions.register:50", OPEN, 3)
            .explained(List.of(INBOX, BODY), List.of(), "worker-7");

    assertThat(text(jvm).lines().limit(9))
        .contains(
            "your code    com.shop.Sessions.open:41",
            "added at     com.shop.Sessions.register:50",
            "why          One of 200 has 36 MB in Session.inbox.",
            "             Thread \"worker-7\", which uses it, waits in Tenant.forward:28, which calls CountDownLatch.await.")
        .anyMatch(line -> line.endsWith("Session.inbox: 4,000 Order"));
    JsonObject inbox = suspect(jvm).getAsJsonArray("inside").get(0).getAsJsonObject();
    assertThat(inbox.get("largestBytes").getAsLong()).isEqualTo(38_000_000);
    assertThat(inbox.getAsJsonArray("inside").get(0).getAsJsonObject().get("step").getAsString())
        .isEqualTo("com.shop.Order.body");
  }

  @Test
  void anEntryThatTheJdkAllocatesDoesNotShowWhoAddsIt() {
    // The leak's own samples are arrays from Arrays.copyOf, which the map has as values.
    assertThat(suspect(leak()).getAsJsonArray("addedAt")).isEmpty();
  }

  @Test
  void onlyStatesThatTellAreOnTheFirstScreen() {
    List<State> states =
        List.of(
            state("previousState", "DEAD", 10_000),
            state("secure", "false", 10_000),
            state("compressed", "true", 10_000),
            state("admin", "false", 9_900),
            state("admin", "true", 100),
            state("state", "OPEN", 60),
            state("state", "CLOSED", 9_940));
    Recorded jvm = leak().explained(List.of(), states, "");

    assertThat(text(jvm))
        .contains("9,940 of 10,000 Session objects have state=CLOSED.")
        .doesNotContain("DEAD", "secure", "compressed", "admin", "state=OPEN");
    assertThat(suspect(jvm).getAsJsonArray("states")).hasSize(states.size());
    assertThat(suspect(jvm).getAsJsonArray("states").get(0).toString()).contains("CLOSED");
  }

  @Test
  void whatMostOfAHolderIsSaysNothingOfALeakThatIsASmallPartOfIt() {
    Recorded jvm =
        Recorded.leaking("a")
            .holding(OPEN, 400_000_000, Holder.Accuracy.COUNTED, "com.shop.Session")
            .explained(List.of(), List.of(state("state", "CLOSED", 9_940)), "");

    assertThat(text(jvm)).doesNotContain("CLOSED");
  }

  @Test
  void withNoKnownCauseThereIsNoFix() {
    assertThat(suspect(leak()).get("knownCause").isJsonNull()).isTrue();
    assertThat(suspect(leak()).get("advice").getAsString())
        .isEqualTo("The holder gains more than it gives back.");
    assertThat(text(leak())).doesNotContain("to fix");
  }

  @Test
  void aKnownCauseBringsItsFixAndItsReference() {
    Recorded jvm =
        Recorded.healthy("a").growing(Recorded.SESSIONS, "java.io.DeleteOnExitHook.files", 400);

    assertThat(suspect(jvm).get("knownCause").getAsString()).isEqualTo("delete-on-exit");
    assertThat(suspect(jvm).get("advice").getAsString())
        .contains("Remove the call of deleteOnExit");
    assertThat(text(jvm)).contains("to fix       Remove the call", "https://");
  }

  @Test
  void aSecondHolderBringsItsOwnFix() {
    Recorded jvm = leak().alsoHeld(OPEN, "java.lang.ApplicationShutdownHooks.hooks", 40_000_000);

    assertThat(suspect(jvm).get("knownCause").isJsonNull()).isTrue();
    assertThat(text(jvm)).contains("to fix       Call Runtime.removeShutdownHook");
  }

  @Test
  void eachEntryOfTheCatalogueIsWhole() {
    assertThat(KnownCause.CATALOGUE).extracting(KnownCause::id).doesNotHaveDuplicates();
    assertThat(KnownCause.CATALOGUE)
        .allSatisfy(
            entry -> {
              assertThat(entry.all()).isNotEmpty().allSatisfy(Pattern::compile);
              assertThat(entry.cause().split("\\. ", -1)).hasSize(2);
              assertThat(entry.fix()).endsWith(".");
              assertThat(entry.reference()).startsWith("https://");
            });
  }

  @Test
  void aDiffOfALeakThatStillGrowsSaysSoFirst() {
    Report before = Recorded.report(Recorded.leaking("a"));

    assertThat(diff(before, Recorded.leaking("b")))
        .startsWith("NOT FIXED  Sessions.OPEN still grows");
    assertThat(diff(before, Recorded.healthy("b"))).doesNotContain("NOT FIXED");
    assertThat(diff(Recorded.report(Recorded.healthy("a")), Recorded.leaking("b")))
        .doesNotContain("NOT FIXED");
  }

  private static String diff(Report before, Recorded after) {
    return new String(
        Format.TEXT.write(Diff.of(before, Recorded.report(after)), Ink.PLAIN, 1), UTF_8);
  }
}

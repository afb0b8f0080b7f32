package dev.linger.agent.dump.findings;

import dev.linger.agent.host.Printable;
import dev.linger.events.OwnCode;
import dev.linger.events.Run;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Assessment;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.describe.LeakText;
import dev.linger.events.verdict.judge.Verdict;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the last inspection found, ready to be handed out by any thread. Immutable. */
public final class LatestVerdict {
  static final LatestVerdict NONE = new LatestVerdict("verdict: none yet", Map.of());

  private final String text;
  private final Map<String, Object> figures;

  private LatestVerdict(String text, Map<String, Object> figures) {
    this.text = text;
    this.figures = figures;
  }

  static LatestVerdict of(Run run, Assessment assessment) {
    OwnCode own = new OwnCode(run.packages());
    StringBuilder text = new StringBuilder("verdict: ");
    text.append(word(assessment.verdict())).append(", at ").append(timeOfDay(run, run.elapsed()));
    if (assessment.verdict() == Verdict.HEALTHY) {
      text.append("; no steady growth above ")
          .append(Units.bytes((double) assessment.floorBytes()));
    } else if (!assessment.reasons().isEmpty()) {
      text.append("\n  ").append(Printable.of(assessment.reasons().get(0)));
    }
    List<Map<String, Object>> leaks = new ArrayList<>();
    for (Suspect leak : assessment.suspects()) {
      text.append("\n  ").append(describe(leak, run));
      leaks.add(
          Map.of(
              "fingerprint", leak.fingerprint(),
              "category", word(leak.site().category()),
              "holder", leak.holder(),
              "ownFrame", own.frameOf(leak).orElse(""),
              "liveBytes", leak.liveBytes(),
              "growthBytesPerSecond", leak.trend().bytesPerSecond(),
              "secondsUntilFull", leak.trend().secondsUntilFull()));
    }
    return new LatestVerdict(
        text.toString(),
        Map.of(
            "verdict", assessment.verdict().name(),
            "judgedAt", Instant.ofEpochMilli(run.timeline().epochMillis(run.elapsed())),
            "searchMillis", Math.max(0, run.rootSearch().millis()),
            "leaks", List.copyOf(leaks)));
  }

  /** One line that starts with "leak of". */
  static String describe(Suspect leak, Run run) {
    OwnCode own = new OwnCode(run.packages());
    String frame = own.frameOf(leak).orElse("");
    return Printable.of(
        "leak of "
            + LeakText.amount(leak)
            + " "
            + LeakText.origin(leak, own)
            + ", "
            + LeakText.trend(leak, timeOfDay(run, leak.trend().since()))
            + (frame.isEmpty() ? "; made at " + leak.site().caller() : "; your code " + frame));
  }

  /** In UTC, since asking for the default zone would fix it before the application has set it. */
  private static String timeOfDay(Run run, long millis) {
    return LeakText.timeOfDay(run, millis, ZoneOffset.UTC) + " UTC";
  }

  private static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The lines for {@code status}. */
  public String text() {
    return text;
  }

  /** The figures of {@code dev.linger.Summary}, in JDK types. */
  public Map<String, Object> toMap(long cpuMillis) {
    Map<String, Object> all = new HashMap<>(figures);
    all.put("cpuMillis", Math.max(0, cpuMillis));
    return all;
  }
}

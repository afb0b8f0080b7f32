package dev.linger.analyzer.cli;

import dev.linger.analyzer.Refusal;
import dev.linger.analyzer.read.Span;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a part of the run. */
final class SpanOptions {
  private static final Pattern TIME = Pattern.compile("([-+]?\\d{1,9}(?:\\.\\d{1,9})?) *([a-z]*)");
  private static final Map<String, Long> MILLIS =
      Map.of(
          "ms",
          1L,
          "s",
          1_000L,
          "sec",
          1_000L,
          "m",
          60_000L,
          "min",
          60_000L,
          "h",
          3_600_000L,
          "d",
          86_400_000L);

  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Judge only what grew after this. 5m counts from the start, -2m from the end.")
  @Nullable String from;

  @Option(names = "--until", paramLabel = "TIME", description = "Judge the run as it was then.")
  @Nullable String until;

  Span span() {
    return new Span(
        Optional.ofNullable(from).map(text -> parse("--from", text)),
        Optional.ofNullable(until).map(text -> parse("--until", text)));
  }

  private static Duration parse(String option, String text) {
    if (text.strip().equals("0")) {
      return Duration.ZERO;
    }
    Matcher time = TIME.matcher(text.strip().toLowerCase(Locale.ROOT));
    Long unit = time.matches() ? MILLIS.get(time.group(2)) : null;
    if (unit == null) {
      throw new Refusal(
          option
              + " takes a time with a unit (ms, s, m, h, d), such as 5m or -2m, not '"
              + text
              + "'");
    }
    return Duration.ofMillis(Math.round(Double.parseDouble(time.group(1)) * (double) unit));
  }
}

package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Phrases.bytes;

import dev.linger.analyzer.explain.Answers;
import dev.linger.analyzer.model.Instance;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.OwnCode;
import dev.linger.events.RootPath;
import dev.linger.events.verdict.describe.LeakText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The wording for what holds the heap, which text and HTML share. */
final class HolderPhrases {
  private HolderPhrases() {}

  /** With {@code ~} if it is an estimate, and {@code >} if the search did not get to its end. */
  static String size(Holder holder) {
    return switch (holder.accuracy()) {
          case COUNTED -> "";
          case ESTIMATED -> "~";
          case AT_LEAST -> ">";
        }
        + bytes(holder.liveBytes());
  }

  static String share(long part, long whole) {
    return String.format(
        Locale.ROOT, "%.0f%%", 100.0 * (double) part / (double) Math.max(1, whole));
  }

  /** Such as ", 412,000 entries". */
  static String entries(Holder holder) {
    long entries = holder.entries();
    return entries < 0
        ? ""
        : ", " + Phrases.number(entries) + (entries == 1 ? " entry" : " entries");
  }

  /** A path on one line, with the short names of its classes. */
  static String path(RootPath path, String holder) {
    return Listing.path(path, holder).stream()
        .map(row -> row.isFolded() ? row.count("link") : LeakText.shortName(row.name()))
        .collect(Collectors.joining(" -> "));
  }

  /** Whether a holder has so much of the heap that it is explained without being asked. */
  static boolean isMajor(Holder holder, HeapTotal total) {
    return 10 * holder.liveBytes() >= total.liveBytes();
  }

  /** What was seen in a holder. Its size alone does not show a leak, so a cause has an "if". */
  static List<String> why(Answers answers, OwnCode own) {
    List<String> sentences = new ArrayList<>(Why.seen(answers, own));
    answers
        .cause()
        .ifPresent(
            known -> {
              sentences.add("If it keeps growing: " + known.cause());
              sentences.add("To fix: " + known.fix());
            });
    return sentences;
  }

  static String total(HeapTotal total) {
    // Only what was counted, and counted once, is a bound.
    boolean estimated = total.estimatedBytes() > 0 || total.moved();
    return (estimated ? "about " : total.complete() ? "" : "at least ")
        + bytes(total.liveBytes())
        + " in "
        + Phrases.count(total.objects(), "object");
  }

  /** How much of the heap the holders add up to, and how sure that is. */
  static List<String> coverage(Instance jvm, HeapTotal total) {
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "The search found "
            + total(total)
            + (total.heapUsed() <= 0
                ? "."
                : ", which is %s of the %s %s."
                    .formatted(
                        share(total.liveBytes(), total.heapUsed()),
                        bytes(total.heapUsed()),
                        total.collected() ? "of live heap" : "in use, garbage included")));
    long listed = jvm.holders().stream().mapToLong(Holder::liveBytes).sum();
    sentences.add(
        "The %s that it lists add up to %s of what it found."
            .formatted(
                Phrases.count(jvm.holders().size(), "holder"), share(listed, total.liveBytes())));
    if (total.estimatedBytes() > 0) {
      sentences.add(
          "%s is estimated from parts of large collections, and marked ~."
              .formatted(bytes(total.estimatedBytes())));
    }
    if (!total.complete()) {
      sentences.add(
          "The search did not see all of the heap, so holders may be missing, and > marks a lower bound.");
    }
    return sentences;
  }
}

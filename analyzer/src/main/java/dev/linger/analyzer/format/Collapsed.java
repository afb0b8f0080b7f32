package dev.linger.analyzer.format;

import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Collapsed stacks: the methods from the outermost to the type, then the live bytes. */
final class Collapsed {
  private Collapsed() {}

  static String of(Report report) {
    StringBuilder text = new StringBuilder();
    stacks(report).forEach((stack, value) -> text.append(stack + " " + value + "\n"));
    return text.toString();
  }

  /** Two values to a line, as differential flame graphs take them. */
  static String of(Diff diff) {
    Map<String, Long> before = stacks(diff.before());
    Map<String, Long> after = stacks(diff.after());
    TreeSet<String> all = new TreeSet<>(before.keySet());
    all.addAll(after.keySet());
    return all.stream()
        .map(s -> s + " " + before.getOrDefault(s, 0L) + " " + after.getOrDefault(s, 0L) + "\n")
        .collect(Collectors.joining());
  }

  /** A site's methods from the outermost in, then its type. */
  static List<String> frames(Site site) {
    List<String> frames = new ArrayList<>(List.of(Phrases.type(site)));
    site.stack().forEach(frame -> frames.add(Site.method(frame)));
    Collections.reverse(frames);
    return frames;
  }

  /** Bytes, or samples in a report that has no sizes at all. */
  static long value(Report report, LiveSite site) {
    return report.hasSizes() ? Math.max(0, site.live().bytes()) : site.samples();
  }

  private static Map<String, Long> stacks(Report report) {
    Map<String, Long> stacks = new TreeMap<>();
    for (LiveSite site : report.sites()) {
      // The format has no escapes, and readers split at semicolons and at the last space or two.
      String stack =
          frames(site.site()).stream()
              .map(frame -> Ink.inert(frame).replace(";", "\\u003b").replace(' ', '_'))
              .collect(Collectors.joining(";"));
      if (value(report, site) > 0) {
        stacks.merge(stack, value(report, site), Long::sum);
      }
    }
    return stacks;
  }
}

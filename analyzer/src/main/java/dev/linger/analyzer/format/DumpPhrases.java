package dev.linger.analyzer.format;

import dev.linger.analyzer.model.HeapDump;
import dev.linger.events.OwnCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What only a heap dump has to say, for text and HTML. */
final class DumpPhrases {
  static final String FLAG = "-javaagent:linger-agent.jar";

  private static final int FRAMES = 6;

  private DumpPhrases() {}

  static Optional<String> loss(HeapDump dump) {
    return dump.loss()
        .map(
            loss ->
                "%s, and %s of its references lead to objects that are missing. Sizes are lower bounds."
                    .formatted(
                        loss.cutOff()
                            ? "The dump was cut off after " + Phrases.bytes(dump.bytes())
                            : "The dump is damaged: "
                                + Phrases.bytes(loss.unreadBytes())
                                + " of it cannot be read",
                        percent(loss.danglingShare())));
  }

  private static String percent(double share) {
    return share > 0 && share < 0.01 ? "under 1%" : Math.round(100 * share) + "%";
  }

  /** The innermost frames, and the user's own if that is further out. */
  static Optional<Incident.Section> outOfMemory(HeapDump dump, OwnCode own) {
    return dump.outOfMemory()
        .map(
            failed -> {
              List<String> shown = new ArrayList<>(failed.stack().stream().limit(FRAMES).toList());
              if (shown.stream().noneMatch(own::contains)) {
                failed.stack().stream()
                    .filter(own::contains)
                    .limit(1)
                    .forEach(frame -> shown.addAll(List.of("...", frame)));
              }
              String thread =
                  failed.name().isEmpty() ? "A thread" : "Thread \"" + failed.name() + "\"";
              return new Incident.Section(
                  thread + " ran out of memory here, which need not be where it leaks",
                  shown.stream()
                      .map(frame -> (own.contains(frame) ? "* " : "  ") + frame)
                      .toList());
            });
  }

  static Incident.Section contents(HeapDump dump) {
    HeapDump.Layout layout = dump.layout();
    return new Incident.Section(
        "The dump",
        List.of(
            "It has %s and %s. Those that no root leads to are garbage, or are held by what a dump leaves out."
                .formatted(
                    Phrases.count(dump.objects(), "object"),
                    Phrases.count(dump.classes(), "class")),
            "Sizes assume %d-byte headers, %d-byte references and %d-byte alignment. That fits the addresses of %s of a sample of objects."
                .formatted(
                    layout.headerBytes(),
                    layout.referenceBytes(),
                    layout.alignment(),
                    percent(layout.fit()))));
  }

  static Incident.Section next() {
    return new Incident.Section(
        "Next",
        List.of(
            "One dump cannot show what grows. To learn whether it leaks, and which line allocates it, start the JVM with",
            FLAG));
  }
}

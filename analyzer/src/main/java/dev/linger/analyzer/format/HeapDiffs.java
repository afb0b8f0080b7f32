package dev.linger.analyzer.format;

import dev.linger.analyzer.model.HeapDiff;
import dev.linger.analyzer.model.HeapSummary;
import dev.linger.events.verdict.describe.LeakText;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@link HeapDiff} as text, JSON and HTML. */
final class HeapDiffs {
  private static final int ROWS_IN_A_PAGE = 50;

  private HeapDiffs() {}

  static String text(HeapDiff diff, Ink ink, int top) {
    List<String> lines = new ArrayList<>();
    lines.add(ink.strong("HEAP DIFF  " + Ink.inert(title(diff))));
    remarks(diff).forEach(remark -> lines.add("  " + Ink.inert(remark)));
    sections(diff, top).forEach(section -> TextHolders.add(section, ink, lines));
    return String.join("\n", lines) + "\n";
  }

  static String html(HeapDiff diff) {
    return new Page()
        .text("title", title(diff))
        .texts("remarks", remarks(diff))
        .put("sections", HtmlHolders.sections(sections(diff, ROWS_IN_A_PAGE).stream()))
        .render("heap-diff.mustache");
  }

  static String json(HeapDiff diff) {
    return new Json()
        .put("schema", JsonReport.SCHEMA)
        .put("before", side(diff.before()).members())
        .put("after", side(diff.after()).members())
        .put("notes", notes(diff))
        .put("holders", JsonReport.each(diff.changes(), HeapDiffs::change))
        .pretty();
  }

  private static Json side(HeapSummary side) {
    return new Json()
        .put("name", side.name())
        .put("dumpedAt", side.time().toString())
        .figure("liveBytes", side.liveBytes())
        .figure("objects", side.objects())
        .put("complete", side.complete());
  }

  private static Json change(HeapDiff.Difference change) {
    return new Json()
        .put("holder", change.held().holder())
        .put("rootPath", change.held().rootPath())
        .put("change", change.bytes() > 0 ? "grew" : "shrank")
        .figure("beforeBytes", change.beforeBytes())
        .figure("liveBytes", change.afterBytes())
        .put("deltaBytes", change.bytes())
        .figure("beforeEntries", change.beforeEntries())
        .figure("entries", change.afterEntries())
        .put("estimated", !change.exact())
        .put("softlyHeld", change.held().soft())
        .text("advice", change.held().advice());
  }

  private static String title(HeapDiff diff) {
    return diff.changes().stream()
        .filter(change -> change.bytes() > 0)
        .map(
            change ->
                LeakText.shortName(change.held().holder()) + " grew most, by " + amount(change))
        .findFirst()
        .orElse(
            "no holder grew"
                + (diff.least() > 0 ? " by more than " + Phrases.bytes(diff.least()) : ""));
  }

  private static String amount(HeapDiff.Difference change) {
    return (change.exact() ? "" : "~") + Phrases.bytes(Math.abs(change.bytes()));
  }

  private static List<String> remarks(HeapDiff diff) {
    return Stream.concat(
            Stream.of("Before: " + describe(diff.before()), "After: " + describe(diff.after())),
            notes(diff).stream())
        .toList();
  }

  private static String describe(HeapSummary side) {
    return "%s, %s%s in %s, at %s"
        .formatted(
            side.name(),
            side.complete() ? "" : "about ",
            Phrases.bytes(side.liveBytes()),
            Phrases.count(side.objects(), "object"),
            side.time().truncatedTo(ChronoUnit.SECONDS));
  }

  private static List<String> notes(HeapDiff diff) {
    List<String> notes = new ArrayList<>();
    if (diff.after().time().isBefore(diff.before().time())) {
      notes.add("The second is the older one, so what grew over time is shown as shrunk.");
    }
    Stream.of(diff.before(), diff.after())
        .filter(side -> !side.complete())
        .forEach(
            side ->
                notes.add(
                    "A part of "
                        + side.name()
                        + " was not counted, so a difference may be due to that."));
    return notes;
  }

  private static List<Incident.Section> sections(HeapDiff diff, int most) {
    List<HeapDiff.Difference> shrunk =
        diff.changes().stream()
            .filter(change -> change.bytes() < 0)
            .sorted(Comparator.comparingLong(HeapDiff.Difference::bytes))
            .toList();
    return Stream.of(
            section(
                "Grew",
                diff.changes().stream().filter(change -> change.bytes() > 0).toList(),
                most),
            section("Shrank", shrunk, most),
            new Incident.Section(
                "Next",
                List.of(
                    "Two moments cannot show whether growth goes on. To learn that, and which line allocates it, start the JVM with",
                    DumpPhrases.FLAG)))
        .filter(section -> !section.lines().isEmpty())
        .toList();
  }

  private static Incident.Section section(
      String title, List<HeapDiff.Difference> changes, int most) {
    List<String> lines = new ArrayList<>();
    changes.stream().limit(most).forEach(change -> lines.addAll(lines(change)));
    if (changes.size() > most) {
      lines.add("... " + (changes.size() - most) + " more");
    }
    return new Incident.Section(title, lines);
  }

  private static List<String> lines(HeapDiff.Difference change) {
    HeapSummary.Held held = change.held();
    List<String> lines = new ArrayList<>();
    lines.add(
        (change.bytes() > 0 ? "+" : "-")
            + amount(change)
            + "  "
            + held.holder()
            + (held.soft() ? ", softly held" : ""));
    lines.add(
        "    from %s to %s%s"
            .formatted(
                size(change.beforeBytes(), change.beforeEntries()),
                size(change.afterBytes(), change.afterEntries()),
                held.type().isEmpty() ? "" : ", with most in " + LeakText.shortName(held.type())));
    lines.add(
        "    "
            + held.rootPath().stream()
                .map(LeakText::shortName)
                .collect(Collectors.joining(" -> ")));
    if (change.bytes() > 0 && !held.advice().isEmpty()) {
      lines.add("    If it keeps growing: " + held.advice());
    }
    return lines;
  }

  private static String size(long bytes, long entries) {
    if (bytes == 0) {
      return "too little to list";
    }
    return Phrases.bytes(bytes)
        + (entries < 0
            ? ""
            : " in " + Phrases.number(entries) + (entries == 1 ? " entry" : " entries"));
  }
}

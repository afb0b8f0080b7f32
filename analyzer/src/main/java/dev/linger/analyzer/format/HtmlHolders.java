package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import dev.linger.analyzer.explain.Answers;
import dev.linger.analyzer.model.HeapReport;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What holds the heap, as a page of its own or as a section of the report. */
final class HtmlHolders {
  private static final int ROWS_IN_A_REPORT = 10;
  private static final int ROWS_IN_A_PAGE = 50;

  private static final int MAJOR_HOLDERS = 3;

  private HtmlHolders() {}

  static String of(HeapReport heap) {
    Report report = heap.report();
    HeapTotal total = heap.total();
    Incident incident = new Incident(heap);
    List<?> major =
        report.leading().holders().stream()
            .filter(holder -> HolderPhrases.isMajor(holder, total))
            .limit(MAJOR_HOLDERS)
            .map(holder -> row(report, holder, total))
            .toList();
    return new Page()
        .text("title", HolderPhrases.total(total))
        .text(
            "source",
            Phrases.jvm(report, report.leading()) + ". " + Phrases.search(report.leading().run()))
        .texts("remarks", incident.remarks())
        .put("first", sections(incident.first(ROWS_IN_A_PAGE).stream()))
        .put("major", major)
        .put("last", sections(incident.last().stream()))
        .put("holders", section(report, total, ROWS_IN_A_PAGE))
        .drawing(Map.of(), Map.of("holders", Trees.holders(report, total)))
        .render("heap.mustache");
  }

  static List<?> sections(Stream<Incident.Section> sections) {
    return sections
        .map(
            section ->
                Map.of(
                    "heading",
                    inert(section.title()),
                    "lines",
                    section.lines().stream().map(HtmlHolders::line).toList()))
        .toList();
  }

  /** An indented line says more about the one before it. */
  private static Map<String, Object> line(String text) {
    return Map.of("text", inert(text), "indented", text.startsWith("    "));
  }

  static Object section(Report report, HeapTotal total) {
    return section(report, total, ROWS_IN_A_REPORT);
  }

  private static Object section(Report report, HeapTotal total, int most) {
    Instance jvm = report.leading();
    return Map.of(
        "coverage", String.join(" ", HolderPhrases.coverage(jvm, total)),
        "icicle", Trees.view("holders", "Holders", "holder-search", /* foldable= */ false),
        "shown", Math.min(most, jvm.holders().size()) + " of " + jvm.holders().size(),
        "rows",
            jvm.holders().stream().limit(most).map(holder -> row(report, holder, total)).toList());
  }

  private static Object row(Report report, Holder holder, HeapTotal total) {
    Answers answers = Answers.of(report.leading(), holder);
    return Map.of(
        "why", HolderPhrases.why(answers, report.ownCode()).stream().map(Ink::inert).toList(),
        "inside", HtmlAnswers.inside(answers, report.ownCode()),
        "size",
            HolderPhrases.size(holder)
                + ", "
                + HolderPhrases.share(holder.liveBytes(), total.liveBytes()),
        "name", inert(holder.name()),
        "aside",
            Phrases.count(holder.objects(), "object")
                + HolderPhrases.entries(holder)
                + (holder.path().soft() ? ", softly held" : ""),
        "lists",
            List.of(HtmlOrigin.path("Held by", Listing.path(holder.path(), holder.name()), true)),
        "types", Table.types(holder).section());
  }
}

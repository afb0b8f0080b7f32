package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import java.util.List;
import java.util.Map;

/** What holds the heap, as a page of its own or as a section of the report. */
final class HtmlHolders {
  private static final int ROWS_IN_A_REPORT = 10;
  private static final int ROWS_IN_A_PAGE = 50;

  private HtmlHolders() {}

  static String of(Report report, HeapTotal total) {
    return new Page()
        .text("title", HolderPhrases.total(total))
        .text("source", Phrases.jvm(report, report.leading()))
        .texts("remarks", List.of(Phrases.search(report.leading().run())))
        .put("holders", section(report.leading(), total, ROWS_IN_A_PAGE))
        .drawing(Map.of(), Map.of("holders", Trees.holders(report, total)))
        .render("heap.mustache");
  }

  static Object section(Instance jvm, HeapTotal total) {
    return section(jvm, total, ROWS_IN_A_REPORT);
  }

  private static Object section(Instance jvm, HeapTotal total, int most) {
    return Map.of(
        "coverage", String.join(" ", HolderPhrases.coverage(jvm, total)),
        "icicle", Trees.view("holders", "Holders", "holder-search", /* foldable= */ false),
        "shown", Math.min(most, jvm.holders().size()) + " of " + jvm.holders().size(),
        "rows", jvm.holders().stream().limit(most).map(holder -> row(holder, total)).toList());
  }

  private static Object row(Holder holder, HeapTotal total) {
    return Map.of(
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

package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import dev.linger.analyzer.explain.Answers;
import dev.linger.analyzer.model.HeapReport;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.OwnCode;
import dev.linger.events.verdict.describe.LeakText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What holds the heap, for a terminal. */
final class TextHolders {
  private static final String ROW = "  %9s %5s %12s  %s";
  private static final String INDENT = " ".repeat(ROW.formatted("", "", "", "  ").length());
  private static final String SIZES = " ".repeat(4);
  private static final String SENTENCES = " ".repeat(13);
  private static final int TYPES = 3;

  private TextHolders() {}

  /** The whole output of {@code heap}. */
  static String of(HeapReport heap, Ink ink, int top) {
    Report report = heap.report();
    Incident incident = new Incident(heap);
    List<String> lines = new ArrayList<>();
    lines.add(ink.strong("HEAP  " + HolderPhrases.total(heap.total())));
    lines.add("  " + inert(Phrases.jvm(report, report.leading())));
    incident.remarks().forEach(line -> lines.add("  " + line));
    incident.first(Math.max(1, top)).forEach(section -> add(section, ink, lines));
    lines.add("");
    lines.addAll(table(report, heap.total(), ink, top, /* explained= */ true));
    lines.add("  " + Phrases.search(report.leading().run()));
    incident.last().forEach(section -> add(section, ink, lines));
    return String.join("\n", lines) + "\n";
  }

  static void add(Incident.Section section, Ink ink, List<String> lines) {
    lines.add("");
    lines.add(ink.strong(section.title()));
    section.lines().forEach(line -> lines.add("  " + inert(line)));
  }

  static List<String> table(Report report, HeapTotal total, Ink ink, int top, boolean explained) {
    Instance jvm = report.leading();
    OwnCode own = report.ownCode();
    List<String> lines = new ArrayList<>();
    lines.add(
        ink.faint(ROW.formatted("live", "share", "objects", "  holder, path and commonest types")));
    for (Holder holder : jvm.holders().stream().limit(top).toList()) {
      lines.add(
          ROW.formatted(
              HolderPhrases.size(holder),
              HolderPhrases.share(holder.liveBytes(), total.liveBytes()),
              Phrases.number(holder.objects()),
              (own.contains(holder.name()) ? "* " : "  ")
                  + ink.strong(holder.name())
                  + HolderPhrases.entries(holder)));
      lines.add(INDENT + ink.faint(HolderPhrases.path(holder.path(), holder.name())));
      if (!holder.types().isEmpty()) {
        lines.add(INDENT + ink.faint(types(holder)));
      }
      Answers answers = Answers.of(jvm, holder);
      if (explained && HolderPhrases.isMajor(holder, total)) {
        Why.lines(Why.brief(answers)).forEach(line -> lines.add(SIZES + inert(line)));
        HolderPhrases.why(answers, own).forEach(line -> lines.add(SENTENCES + inert(line)));
      }
      answers.examples().forEach(example -> lines.add(INDENT + "example: " + inert(example)));
    }
    if (jvm.holders().size() > top) {
      lines.add(ink.faint("  ... " + (jvm.holders().size() - top) + " more; raise --top"));
    }
    HolderPhrases.coverage(jvm, total).forEach(sentence -> lines.add("  " + sentence));
    return lines;
  }

  private static String types(Holder holder) {
    return TypeShare.of(holder).stream()
        .limit(TYPES)
        .map(type -> LeakText.shortName(type.name()) + " " + Phrases.bytes(type.bytes()))
        .collect(Collectors.joining(", "));
  }
}

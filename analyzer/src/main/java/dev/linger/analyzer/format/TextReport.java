package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import dev.linger.analyzer.model.Finding;
import dev.linger.analyzer.model.Gate;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Report;
import dev.linger.events.HeapTotal;
import dev.linger.events.OwnCode;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.describe.LeakText;
import dev.linger.events.verdict.judge.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The report for a terminal. The verdict and the first suspect are its first screen. */
public final class TextReport {
  private static final int GARBAGE_ROWS = 5;
  private static final int GROWING_ROWS = 5;
  private static final int FIRST_JVMS = 8;

  private final Report report;
  private final Ink ink;
  private final TextSuspect suspects;
  private final List<String> lines = new ArrayList<>();

  private TextReport(Report report, Ink ink) {
    this.report = report;
    this.ink = ink;
    this.suspects = new TextSuspect(ink, report.ownCode());
  }

  /** The whole report, with the {@code top} largest sites. */
  public static String of(Report report, Ink ink, int top) {
    TextReport text = new TextReport(report, ink);
    text.verdict();
    text.earlierFindings();
    text.growing();
    text.holders(top);
    text.sites(top);
    text.tables();
    text.recordings();
    return text.joined();
  }

  /** Only the verdict with its suspects or reasons, and what the gate makes of it. */
  public static String check(Report report, Gate gate, Ink ink) {
    TextReport text = new TextReport(report, ink);
    text.verdict();
    text.gate(gate);
    return text.joined();
  }

  /** What holds a site's memory and where it is allocated, as a suspect shows them. */
  public static String origin(Site site, @Nullable RootPath path) {
    return String.join("\n", new TextSuspect(Ink.PLAIN, OwnCode.UNKNOWN).origin(site, path, ""));
  }

  private String joined() {
    return String.join("\n", lines).strip() + "\n";
  }

  private void verdict() {
    if (report.isMerged()) {
      fleet();
    } else if (report.verdict() == Verdict.HEALTHY) {
      lines.add(
          ink.good("HEALTHY") + "  no steady growth above " + Phrases.bytes(report.floorBytes()));
    } else if (report.verdict() == Verdict.INCONCLUSIVE) {
      lines.add(
          ink.unsure("INCONCLUSIVE")
              + "  "
              + inert(Phrases.doubt(report).orElse("the data shows neither a leak nor health")));
    }
    for (Finding finding : report.suspects()) {
      lines.add("");
      lines.addAll(suspects.of(ink.bad("LEAK"), report, finding));
    }
    if (report.verdict() == Verdict.LEAK) {
      section("Inconclusive", report.reasons());
    } else {
      report.reasons().forEach(reason -> lines.add("  " + inert(reason)));
    }
    section("Notes", report.notes());
  }

  private void fleet() {
    String verdict = report.verdict().name();
    lines.add(
        switch (report.verdict()) {
              case LEAK -> ink.bad(verdict);
              case HEALTHY -> ink.good(verdict);
              case INCONCLUSIVE -> ink.unsure(verdict);
            }
            + "  "
            + ink.strong(Phrases.fleet(report)));
    for (Instance jvm : report.instances().stream().limit(FIRST_JVMS).toList()) {
      String leaks =
          jvm.assessment().suspects().stream()
              .map(leak -> LeakText.title(leak, report.ownCode()))
              .collect(Collectors.joining("; "));
      lines.add(
          inert(
              "  %-13s %s%s"
                  .formatted(
                      Phrases.word(jvm.assessment().verdict()),
                      jvm.name(),
                      leaks.isEmpty() ? "" : ": " + leaks)));
    }
    if (report.instances().size() > FIRST_JVMS) {
      lines.add(ink.faint("  ... " + (report.instances().size() - FIRST_JVMS) + " more"));
    }
  }

  private void gate(Gate gate) {
    lines.add("");
    for (Finding finding : report.suspects()) {
      String name = inert(finding.suspect().fingerprint());
      gate.excuse(finding.suspect())
          .map(
              excuse ->
                  excuse == Gate.Excuse.ALLOWED ? " is allowed." : " is below the minimum size.")
          .ifPresent(excuse -> lines.add("Leak " + name + excuse));
    }
    lines.add(
        switch (gate.judge(report)) {
          case HEALTHY -> ink.good("Check passed.");
          case LEAK -> ink.bad("Check failed.");
          case INCONCLUSIVE -> ink.unsure("Check could not tell.");
        });
  }

  private void earlierFindings() {
    for (Finding finding : report.earlierFindings()) {
      String label =
          "EARLIER, at " + Phrases.time(report, finding, finding.suspect().detection().foundAt());
      lines.add("");
      lines.addAll(suspects.of(ink.unsure(label), report, finding));
    }
  }

  private void growing() {
    List<Report.Growing> growing = report.growing();
    if (!growing.isEmpty()) {
      heading("Growing, and not called a leak");
    }
    for (Report.Growing other : growing.subList(0, Math.min(GROWING_ROWS, growing.size()))) {
      lines.add("  " + inert(Phrases.growing(report, other)));
      lines.add("    " + ink.faint(inert(other.reason())));
    }
  }

  private void holders(int top) {
    Optional<HeapTotal> total = report.leading().heapTotal();
    if (total.isPresent() && top > 0) {
      heading("What holds the heap" + inLeading() + ", leaking or not");
      lines.addAll(
          TextHolders.table(
              report, total.get(), ink, top, /* explained= */ report.suspects().isEmpty()));
    }
  }

  private void sites(int top) {
    List<LiveSite> sites = report.sites();
    if (sites.isEmpty() || top == 0) {
      return;
    }
    heading(
        "Live memory by site%s, leaking or not (%s of %s)"
            .formatted(inAll(), Math.min(top, sites.size()), sites.size()));
    String row = "  %10s  %-18s %9s  %s";
    lines.add(ink.faint(row.formatted("live", "95% interval", "age", "type and stack")));
    for (LiveSite site : sites.subList(0, Math.min(top, sites.size()))) {
      boolean sized = site.live().isKnown();
      String mark = site.lowerBound() ? ">" : site.site().category().isEstimated() ? "~" : "";
      lines.add(
          row.formatted(
              mark + Phrases.bytes(site.live().bytes()),
              sized
                  ? Phrases.interval(site.live(), site.site().category())
                  : Phrases.count(site.samples(), "sample"),
              Units.duration(site.medianAge()),
              inert(Phrases.type(site))));
      suspects.briefStack(site.site()).forEach(frame -> lines.add(" ".repeat(14) + frame));
    }
  }

  private void tables() {
    Instance jvm = report.leading();
    table("Pools" + inLeading(), Table.pools(jvm));
    table("Native memory" + inAll(), Table.nativeTotals(report));
    table(
        "Garbage history%s (the last %s to die)"
            .formatted(inLeading(), Phrases.count(jvm.garbage().size(), "sample")),
        Table.garbage(jvm, GARBAGE_ROWS));
  }

  private void table(String title, Table table) {
    if (!table.rows().isEmpty()) {
      heading(title);
      List<String> rows = table.lines();
      lines.add(ink.faint(rows.get(0)));
      lines.addAll(rows.subList(1, rows.size()));
    }
  }

  private String inLeading() {
    return report.isMerged() ? " in " + report.leading().name() : "";
  }

  private String inAll() {
    return report.isMerged() ? " in all " + report.instances().size() + " JVMs" : "";
  }

  private void recordings() {
    heading(report.isMerged() ? Phrases.count(report.instances().size(), "JVM") : "Recording");
    for (Instance jvm : report.instances()) {
      String verdict = "%-13s ".formatted(Phrases.word(jvm.assessment().verdict()));
      lines.add(
          "  "
              + (report.isMerged() ? verdict : "")
              + inert(jvm.name() + ": " + Phrases.jvm(report, jvm)));
    }
    if (!report.isMerged()) {
      Phrases.cost(report.leading()).forEach(line -> lines.add("  " + inert(line)));
    }
    section("Blind spots", report.blindSpots());
  }

  private void section(String title, List<String> sentences) {
    if (!sentences.isEmpty()) {
      heading(title);
      sentences.forEach(sentence -> lines.add("  " + inert(sentence)));
    }
  }

  private void heading(String title) {
    lines.add("");
    lines.add(ink.strong(title));
  }
}

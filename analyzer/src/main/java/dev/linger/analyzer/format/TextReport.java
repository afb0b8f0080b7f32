package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import dev.linger.analyzer.model.Finding;
import dev.linger.analyzer.model.Gate;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Report;
import dev.linger.events.NativeTotal;
import dev.linger.events.RootPath;
import dev.linger.events.Sample;
import dev.linger.events.Site;
import dev.linger.events.verdict.Units;
import dev.linger.events.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The report for a terminal. The verdict and the first suspect are its first screen. */
public final class TextReport {
  private static final int GARBAGE_ROWS = 5;

  private final Report report;
  private final Ink ink;
  private final List<String> lines = new ArrayList<>();

  private TextReport(Report report, Ink ink) {
    this.report = report;
    this.ink = ink;
  }

  /** The whole report, with the {@code top} largest sites. */
  public static String of(Report report, Ink ink, int top) {
    TextReport text = new TextReport(report, ink);
    text.verdict();
    text.earlierFindings();
    text.sites(top);
    text.nativeTotals();
    text.garbage();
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
    return String.join("\n", new TextSuspect(Ink.PLAIN).origin(site, path));
  }

  private String joined() {
    return String.join("\n", lines).strip() + "\n";
  }

  private void verdict() {
    if (report.verdict() == Verdict.HEALTHY) {
      lines.add(
          ink.good("HEALTHY") + "  no steady growth above " + Phrases.bytes(report.floorBytes()));
    } else if (report.verdict() == Verdict.INCONCLUSIVE) {
      lines.add(ink.unsure("INCONCLUSIVE") + "  the data shows neither a leak nor health");
    }
    for (Finding finding : report.suspects()) {
      lines.add("");
      lines.addAll(new TextSuspect(ink).of(ink.bad("LEAK"), finding, report.instances().size()));
    }
    if (report.verdict() == Verdict.LEAK) {
      section("Inconclusive", report.reasons());
    } else {
      report.reasons().forEach(reason -> lines.add("  " + inert(reason)));
    }
    section("Notes", report.notes());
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
      String label = "EARLIER, after " + Units.duration(finding.suspect().foundAt());
      lines.add("");
      lines.addAll(new TextSuspect(ink).of(ink.unsure(label), finding, report.instances().size()));
    }
  }

  private void sites(int top) {
    List<LiveSite> sites = report.sites();
    if (sites.isEmpty() || top == 0) {
      return;
    }
    heading(
        "Live memory by site, leaking or not (%s of %s)"
            .formatted(Math.min(top, sites.size()), sites.size()));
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
              inert(Phrases.type(site.site()))));
      new TextSuspect(ink)
          .stack(site.site(), 3)
          .forEach(frame -> lines.add(" ".repeat(14) + frame));
    }
  }

  private void nativeTotals() {
    List<NativeTotal> totals = report.nativeTotals().stream().filter(t -> t.count() > 0).toList();
    if (totals.isEmpty()) {
      return;
    }
    heading("Native memory");
    String row = "  %-16s %9s %10s %10s %10s";
    lines.add(ink.faint(row.formatted("", "count", "reserved", "committed", "resident")));
    for (NativeTotal total : totals) {
      lines.add(
          row.formatted(
              total.category().label(),
              total.count(),
              Phrases.bytes(total.reserved()),
              (total.category().isEstimated() ? "~" : "") + Phrases.bytes(total.committed()),
              Phrases.bytes(total.resident())));
    }
  }

  private void garbage() {
    List<Sample> garbage = report.leading().garbage();
    if (garbage.isEmpty()) {
      return;
    }
    heading("Garbage history (the last " + Phrases.count(garbage.size(), "sample") + " to die)");
    String row = "  %10s  %13s  %s";
    lines.add(ink.faint(row.formatted("samples", "longest life", "type and caller")));
    for (Garbage site : Garbage.of(report.leading()).stream().limit(GARBAGE_ROWS).toList()) {
      lines.add(
          row.formatted(site.samples(), Units.duration(site.longestLife()), inert(site.what())));
    }
  }

  private void recordings() {
    heading(report.isMerged() ? Phrases.count(report.instances().size(), "JVM") : "Recording");
    for (Instance jvm : report.instances()) {
      String verdict = "%-13s ".formatted(Phrases.word(jvm.assessment().verdict()));
      lines.add(
          "  " + (report.isMerged() ? verdict : "") + inert(jvm.name() + ": " + Phrases.jvm(jvm)));
    }
    if (!report.isMerged()) {
      Phrases.cost(report.leading()).forEach(line -> lines.add("  " + line));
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

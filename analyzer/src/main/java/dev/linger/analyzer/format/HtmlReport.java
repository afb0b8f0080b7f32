package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import dev.linger.analyzer.explain.Answers;
import dev.linger.analyzer.model.Finding;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Report;
import dev.linger.analyzer.model.Size;
import dev.linger.events.OwnCode;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.describe.LeakText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The report as a page. The verdict and what to fix are its first screen. */
final class HtmlReport {
  private static final int MOST_SITES = 20;
  private static final int MOST_GARBAGE = 10;

  private final Report report;
  private final OwnCode own;
  private final List<Finding> findings;

  private HtmlReport(Report report) {
    this.report = report;
    this.own = report.ownCode();
    this.findings =
        Stream.concat(report.suspects().stream(), report.earlierFindings().stream()).toList();
  }

  static String of(Report report) {
    HtmlReport html = new HtmlReport(report);
    Page page = new Page();
    html.verdict(page);
    html.memory(page);
    return page.render("report.mustache");
  }

  private void verdict(Page page) {
    Instance jvm = report.leading();
    String label =
        switch (report.verdict()) {
          case LEAK -> "Leak";
          case HEALTHY -> "Healthy";
          case INCONCLUSIVE -> "Inconclusive";
        };
    List<?> growing =
        report.growing().stream()
            .map(
                other ->
                    Map.of(
                        "what",
                        inert(Phrases.growing(report, other)),
                        "why",
                        inert(other.reason())))
            .toList();
    page.text("verdict", Phrases.word(report.verdict()))
        .text("label", label)
        .text("summary", summary())
        .text("title", label + ", " + summary())
        .text("source", report.isMerged() ? "" : jvm.name() + ": " + Phrases.jvm(report, jvm) + ".")
        .put(
            "fleet",
            report.isMerged()
                ? Map.of("jvms", report.instances().stream().map(this::instance).toList())
                : List.of())
        .texts(
            "remarks",
            Stream.of(report.reasons(), report.notes(), report.warnings())
                .flatMap(List::stream)
                .toList())
        .put("growing", growing.isEmpty() ? List.of() : Map.of("items", growing))
        .put("suspects", IntStream.range(0, findings.size()).mapToObj(this::suspect).toList());
  }

  private void memory(Page page) {
    Instance jvm = report.leading();
    Map<String, Object> trees = new HashMap<>(Map.of("flame", Trees.flame(report)));
    jvm.heapTotal()
        .ifPresent(
            total -> {
              page.put("holders", HtmlHolders.section(report, total));
              trees.put("holders", Trees.holders(report, total));
            });
    page.text("unit", report.hasSizes() ? "bytes" : "samples")
        .texts("leading", report.isMerged() ? List.of(jvm.name()) : List.of())
        .texts(
            "together",
            report.isMerged() ? List.of("all " + report.instances().size() + " JVMs") : List.of())
        .put("flame", Trees.view("flame", "Flame graph", "search", /* foldable= */ true))
        .put("largest", report.sites().stream().limit(MOST_SITES).map(this::site).toList())
        .text(
            "siteCount",
            Math.min(MOST_SITES, report.sites().size()) + " of " + report.sites().size())
        .put("pools", Table.pools(jvm).section())
        .put("native", Table.nativeTotals(report).section())
        .put("garbage", Table.garbage(jvm, MOST_GARBAGE).section())
        .texts("cost", Phrases.cost(jvm))
        .put("distributions", Table.distributions(jvm).section())
        .texts("blindSpots", report.blindSpots())
        .drawing(Charts.of(report, findings), trees);
  }

  private String summary() {
    if (report.isMerged()) {
      return Phrases.fleet(report);
    }
    int leaks = report.suspects().size();
    return switch (report.verdict()) {
      case LEAK ->
          leaks == 1
              ? Phrases.headline(report, findings.get(0))
              : leaks + " leaks, the largest first";
      case HEALTHY -> "No steady growth above " + Phrases.bytes(report.floorBytes());
      case INCONCLUSIVE -> Phrases.doubt(report).orElse("The data shows neither a leak nor health");
    };
  }

  private Object instance(Instance jvm) {
    List<String> fingerprints =
        report.suspects().stream().map(finding -> finding.suspect().fingerprint()).toList();
    List<?> leaks =
        jvm.assessment().suspects().stream()
            .map(
                leak ->
                    Map.of(
                        "index",
                        fingerprints.indexOf(leak.fingerprint()),
                        "text",
                        inert(LeakText.title(leak, own))))
            .toList();
    return Map.of(
        "name", inert(jvm.name()),
        "judged", Phrases.word(jvm.assessment().verdict()),
        "leaks", leaks,
        "jvm", inert(Phrases.jvm(report, jvm)));
  }

  private Map<String, Object> suspect(int index) {
    Finding finding = findings.get(index);
    Suspect suspect = finding.suspect();
    Answers answers = Answers.of(report, finding);
    Map<String, Object> view =
        HtmlOrigin.of(
            suspect.site(),
            suspect.path(),
            suspect.holder(),
            suspect.heldBy().alsoHeldBy(),
            answers.addedAt(),
            own);
    String heading = Phrases.headline(report, finding);
    if (index >= report.suspects().size()) {
      heading =
          "Found at "
              + Phrases.time(report, finding, suspect.detection().foundAt())
              + ", and no longer seen: "
              + heading;
    }
    view.put("index", index);
    view.put("heading", heading.equals(summary()) ? List.of() : List.of(inert(heading)));
    view.put("ownFrame", Why.madeAt(suspect, own).map(Ink::inert).stream().toList());
    view.put("addedAt", Why.addedAt(suspect, answers, own).map(Ink::inert).stream().toList());
    view.put("why", inert(String.join(" ", Why.sentences(suspect, answers, own))));
    view.put("fix", HtmlAnswers.fix(answers));
    view.put("inside", HtmlAnswers.inside(answers, own));
    view.put("what", inert(Phrases.what(suspect)));
    view.put("sites", Table.sites(SiteShare.of(suspect, own)).section());
    view.put(
        "parts",
        suspect.heldBy().parts().isEmpty()
            ? List.of()
            : Map.of("lines", Phrases.parts(suspect).stream().map(Ink::inert).toList()));
    view.put("fingerprint", inert(suspect.fingerprint()));
    view.put("evidence", suspect.detection().evidence().stream().map(Ink::inert).toList());
    view.put(
        "chart",
        (Size.of(suspect).isKnown() ? "Live bytes" : "Surviving samples")
            + (report.isMerged() ? " in " + inert(report.largestIn(finding).name()) : ""));
    return view;
  }

  private Map<String, Object> site(LiveSite site) {
    Map<String, Object> view =
        HtmlOrigin.of(site.site(), site.path(), "", List.of(), List.of(), own);
    view.put("type", inert(Phrases.type(site)));
    view.put(
        "size",
        site.live().isKnown()
            ? Phrases.size(site.live(), site.site().category(), site.lowerBound())
            : Phrases.count(site.samples(), "sample"));
    view.put("aside", "age " + Units.duration(site.medianAge()));
    return view;
  }
}

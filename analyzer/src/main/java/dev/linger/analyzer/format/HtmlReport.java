package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.linger.analyzer.model.Change;
import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.Finding;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Report;
import dev.linger.analyzer.model.Size;
import dev.linger.events.Distribution;
import dev.linger.events.NativeTotal;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Units;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One HTML file that needs no network. The template escapes all text, and the page reads without
 * its scripts, which only draw {@link Charts}.
 */
final class HtmlReport {
  private static final String FOLDER = "dev/linger/analyzer/format/";
  private static final int MOST_SITES = 20;
  private static final int MOST_GARBAGE = 10;
  private static final int OPEN_FRAMES = 8;

  private HtmlReport() {}

  static String of(Report report) {
    Map<String, Object> page = new HashMap<>();
    page.put("verdict", Phrases.word(report.verdict()));
    page.put("title", title(report));
    page.put("summary", summary(report));
    page.put(
        "source",
        inert(
            report.isMerged()
                ? Phrases.count(report.instances().size(), "JVM")
                : report.leading().name() + ": " + Phrases.jvm(report.leading())));
    page.put(
        "remarks",
        texts(
            Stream.of(report.reasons(), report.notes(), report.warnings())
                .flatMap(List::stream)
                .toList()));
    List<Finding> findings =
        Stream.concat(report.suspects().stream(), report.earlierFindings().stream()).toList();
    page.put(
        "suspects",
        IntStream.range(0, findings.size())
            .mapToObj(i -> suspect(report, findings.get(i), i))
            .toList());
    page.put("unit", report.hasSizes() ? "bytes" : "samples");
    page.put("leading", report.isMerged() ? List.of(inert(report.leading().name())) : List.of());
    page.put("sites", report.sites().stream().limit(MOST_SITES).map(HtmlReport::site).toList());
    page.put(
        "siteCount", Math.min(MOST_SITES, report.sites().size()) + " of " + report.sites().size());
    page.put(
        "native",
        table(report.nativeTotals().stream().filter(t -> t.count() > 0).map(HtmlReport::total)));
    page.put(
        "garbage",
        table(Garbage.of(report.leading()).stream().limit(MOST_GARBAGE).map(HtmlReport::garbage)));
    page.put(
        "instances",
        table(
            report.instances().stream()
                .filter(jvm -> report.isMerged())
                .map(HtmlReport::instance)));
    page.put("cost", texts(Phrases.cost(report.leading())));
    page.put(
        "distributions",
        table(
            report.leading().distributions().stream()
                .filter(d -> d.count() > 0)
                .map(HtmlReport::distribution)));
    page.put("blindSpots", texts(report.blindSpots()));
    page.put("data", Charts.of(report, findings));
    page.put(
        "scripts",
        Stream.of(
                library("d3", "d3.min.js"),
                library("uplot", "uPlot.iife.min.js"),
                resource("theme.js"),
                resource("charts.js"),
                resource("flame.js"))
            .toList());
    return render("report.mustache", page);
  }

  static String of(Diff diff) {
    Map<String, Object> page = new HashMap<>();
    page.put(
        "title",
        Phrases.word(diff.before().verdict())
            + " before, "
            + Phrases.word(diff.after().verdict())
            + " after");
    page.put("verdict", Phrases.word(diff.after().verdict()));
    page.put("before", inert(Phrases.side(diff.before())));
    page.put("after", inert(Phrases.side(diff.after())));
    page.put("remarks", texts(diff.notes()));
    page.put("suspects", diff.suspects().stream().map(HtmlReport::change).toList());
    page.put("siteChanges", Phrases.siteChanges(diff));
    page.put("sites", diff.sites().stream().map(HtmlReport::change).toList());
    page.put("scripts", List.of(resource("theme.js")));
    return render("diff.mustache", page);
  }

  private static String title(Report report) {
    return switch (report.verdict()) {
      case LEAK -> report.suspects().size() == 1 ? "Leak" : report.suspects().size() + " leaks";
      case HEALTHY -> "Healthy";
      case INCONCLUSIVE -> "Inconclusive";
    };
  }

  private static String summary(Report report) {
    return switch (report.verdict()) {
      case LEAK -> inert(Phrases.headline(report.suspects().get(0).suspect()));
      case HEALTHY -> "No steady growth above " + Phrases.bytes(report.floorBytes());
      case INCONCLUSIVE -> "The data shows neither a leak nor health";
    };
  }

  private static Map<String, Object> suspect(Report report, Finding finding, int index) {
    Suspect suspect = finding.suspect();
    Map<String, Object> view = origin(suspect.site(), suspect.path());
    view.put("index", index);
    view.put(
        "label",
        index < report.suspects().size()
            ? "Suspect " + (index + 1)
            : "Found after " + Units.duration(suspect.foundAt()) + ", and no longer seen");
    view.put("headline", inert(Phrases.headline(suspect)));
    view.put("what", inert(Phrases.what(suspect)));
    view.put("fingerprint", inert(suspect.fingerprint()));
    view.put("evidence", texts(suspect.evidence()));
    view.put("chart", Size.of(suspect).isKnown() ? "Live bytes" : "Surviving samples");
    view.put(
        "jvms",
        finding.occurrences().stream()
            .filter(o -> report.isMerged())
            .map(o -> inert(o.instance() + ": " + Phrases.headline(o.suspect())))
            .toList());
    return view;
  }

  private static Map<String, Object> site(LiveSite site) {
    Map<String, Object> view = origin(site.site(), site.path());
    view.put(
        "size",
        site.live().isKnown()
            ? Phrases.size(site.live(), site.site().category(), site.lowerBound())
            : Phrases.count(site.samples(), "sample"));
    view.put("aside", "age " + Units.duration(site.medianAge()));
    return view;
  }

  private static Map<String, Object> change(Change change) {
    Map<String, Object> view = origin(change.site(), change.path());
    view.put("size", Phrases.change(change));
    view.put("aside", Phrases.word(change.trend()));
    view.put("fingerprint", inert(change.fingerprint()));
    return view;
  }

  private static Map<String, Object> origin(Site site, @Nullable RootPath path) {
    List<?> frames = marked(site.stack());
    int open =
        Math.min(frames.size(), Math.max(OPEN_FRAMES, site.stack().indexOf(site.caller()) + 2));
    List<?> rest = frames.subList(open, frames.size());
    Map<String, Object> view = new HashMap<>();
    view.put("type", inert(Phrases.type(site)));
    view.put("caller", site.stack().isEmpty() ? "no stack was recorded" : inert(site.caller()));
    view.put("path", marked(Phrases.holder(site, path)));
    view.put("stack", frames.subList(0, open));
    view.put(
        "more",
        rest.isEmpty()
            ? List.of()
            : List.of(Map.of("count", Phrases.count(rest.size(), "more frame"), "frames", rest)));
    return view;
  }

  private static List<?> marked(List<String> names) {
    return names.stream()
        .map(name -> Map.of("name", inert(name), "style", Site.isPlatform(name) ? "jdk" : "own"))
        .toList();
  }

  private static List<String> total(NativeTotal total) {
    return List.of(
        total.category().label() + (total.category().isEstimated() ? " (estimated)" : ""),
        Long.toString(total.count()),
        Phrases.bytes(total.reserved()),
        Phrases.bytes(total.committed()),
        Phrases.bytes(total.resident()));
  }

  private static List<String> garbage(Garbage row) {
    return List.of(row.what(), Long.toString(row.samples()), Units.duration(row.longestLife()));
  }

  private static List<String> instance(Instance jvm) {
    return List.of(jvm.name(), Phrases.word(jvm.assessment().verdict()), Phrases.jvm(jvm));
  }

  private static List<String> distribution(Distribution row) {
    return Stream.concat(
            Stream.of(row.name() + " (" + row.unit() + ")"),
            Stream.of(row.count(), row.median(), row.p99(), row.max())
                .map(value -> String.format(Locale.ROOT, "%,d", value)))
        .toList();
  }

  /** One section with rows, or none if there are no rows. */
  private static List<?> table(Stream<List<String>> rows) {
    List<?> cells = rows.map(row -> Map.of("cells", texts(row))).toList();
    return cells.isEmpty() ? List.of() : List.of(Map.of("rows", cells));
  }

  private static List<String> texts(List<String> lines) {
    return lines.stream().map(Ink::inert).toList();
  }

  private static String render(String template, Map<String, Object> page) {
    page.put("style", resource("lib/uplot/uPlot.min.css") + resource("report.css"));
    StringWriter html = new StringWriter();
    new DefaultMustacheFactory(FOLDER).compile(template).execute(html, page);
    return html.toString();
  }

  /** A library's script under its licence. */
  private static String library(String name, String script) {
    return Stream.of(
            "/*",
            resource("lib/" + name + "/LICENSE"),
            "*/",
            resource("lib/" + name + "/" + script))
        .collect(Collectors.joining("\n"));
  }

  private static String resource(String name) {
    try (InputStream in =
        Objects.requireNonNull(HtmlReport.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

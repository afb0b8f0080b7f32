package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import dev.linger.analyzer.explain.Answers;
import dev.linger.analyzer.format.Listing.Row;
import dev.linger.analyzer.model.Finding;
import dev.linger.analyzer.model.Report;
import dev.linger.events.Category;
import dev.linger.events.OwnCode;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.describe.LeakText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One suspect for a terminal, with what to fix in its first lines. */
final class TextSuspect {
  private static final int OWN_FRAMES = 8;
  private static final int OTHER_FRAMES = 6;
  private static final int BRIEF_LINES = 3;
  private static final int NAMED_INSTANCES = 4;

  private final Ink ink;
  private final OwnCode own;

  TextSuspect(Ink ink, OwnCode own) {
    this.ink = ink;
    this.own = own;
  }

  List<String> of(String label, Report report, Finding finding) {
    Suspect suspect = finding.suspect();
    List<String> lines = new ArrayList<>();
    lines.add(label + "  " + ink.strong(Phrases.headline(report, finding)));
    lines.addAll(field("your code", Why.madeAt(suspect, own).map(ink::strong).stream().toList()));
    Answers answers = Answers.of(report, finding);
    lines.addAll(
        field("added at", Why.addedAt(suspect, answers, own).map(ink::strong).stream().toList()));
    lines.addAll(
        field("why", Why.sentences(suspect, answers, own).stream().map(Ink::inert).toList()));
    lines.addAll(
        field(
            "to fix",
            answers.causes().stream()
                .flatMap(known -> Stream.of(known.fix(), ink.faint(known.reference())))
                .toList()));
    // The tree has only the heap, and only one of several parts.
    if (answers.tree().stream()
        .limit(1)
        .anyMatch(top -> 3 * top.liveBytes() >= suspect.liveBytes())) {
      lines.addAll(
          field("inside", Why.lines(Why.brief(answers)).stream().map(Ink::inert).toList()));
    }
    lines.addAll(
        field("held by", path(Listing.path(suspect.site(), suspect.path(), suspect.holder()))));
    for (RootPath other : suspect.heldBy().alsoHeldBy()) {
      lines.addAll(field("also held by", secondHolder(other)));
    }
    lines.addAll(field("lies in", Phrases.parts(suspect).stream().map(Ink::inert).toList()));
    lines.addAll(field("made at", stack(suspect.site())));
    if (!answers.addedAt().isEmpty() && !answers.addedAt().equals(suspect.site().stack())) {
      lines.addAll(field("added by", stack(new Site(Category.HEAP, "", answers.addedAt()))));
    }
    lines.addAll(
        field("main sites", SiteShare.of(suspect, own).stream().map(TextSuspect::share).toList()));
    lines.addAll(field("size", List.of(inert(Phrases.what(suspect)))));
    if (report.isMerged()) {
      lines.addAll(
          field("found in", List.of(inert(instances(finding, report.instances().size())))));
    }
    lines.addAll(field("fingerprint", List.of(inert(suspect.fingerprint()))));
    lines.addAll(
        field("evidence", suspect.detection().evidence().stream().map(Ink::inert).toList()));
    return lines;
  }

  /** What holds a site's memory, and where it is allocated. */
  List<String> origin(Site site, @Nullable RootPath path, String holder) {
    List<String> lines = new ArrayList<>(field("held by", path(Listing.path(site, path, holder))));
    lines.addAll(field("made at", stack(site)));
    return lines;
  }

  private List<String> secondHolder(RootPath path) {
    String holder = path.holder();
    String root = path.lines().isEmpty() ? holder : path.lines().get(0);
    return List.of(
        ink.strong(holder)
            + (root.endsWith(holder) ? "" : ink.faint(", from " + LeakText.shortName(root))));
  }

  private static String share(SiteShare share) {
    return inert(
        "%7s  %s (%s)".formatted(Phrases.bytes(share.bytes()), share.frame(), share.type()));
  }

  private static String instances(Finding finding, int jvms) {
    List<String> names = finding.instances();
    return "%s of %s JVMs: %s%s"
        .formatted(
            names.size(),
            jvms,
            String.join(", ", names.subList(0, Math.min(NAMED_INSTANCES, names.size()))),
            names.size() > NAMED_INSTANCES ? ", ..." : "");
  }

  private List<String> path(List<Row> rows) {
    List<String> lines = new ArrayList<>();
    for (Row row : rows) {
      String link = row.marked() ? ink.strong(row.name() + "   <== holder") : ink.faint(row.name());
      lines.add(
          row.isFolded()
              ? ink.faint("   ... " + row.count("link"))
              : lines.isEmpty() ? link : "-> " + link);
    }
    return lines;
  }

  private List<String> stack(Site site) {
    List<Row> rows = Listing.stack(site, own);
    int end = OTHER_FRAMES;
    if (own.frameOf(site).isPresent()) {
      end =
          IntStream.range(0, rows.size())
                  .filter(i -> rows.get(i).marked())
                  .limit(OWN_FRAMES)
                  .max()
                  .orElse(0)
              + 1;
    }
    if (end >= rows.size() - 1) {
      return frames(rows);
    }
    List<Row> shown = new ArrayList<>(rows.subList(0, end));
    if (shown.get(end - 1).isFolded()) {
      shown.remove(--end);
    }
    shown.add(
        new Row(rows.stream().skip(end).flatMap(row -> row.names().stream()).toList(), false));
    return frames(shown);
  }

  /** The allocating frame and the user's first. */
  List<String> briefStack(Site site) {
    return frames(Listing.briefStack(site, own).stream().limit(BRIEF_LINES).toList());
  }

  private List<String> frames(List<Row> rows) {
    if (rows.isEmpty()) {
      return List.of(ink.faint("no stack was recorded"));
    }
    return rows.stream()
        .map(
            row ->
                row.marked()
                    ? "* " + ink.strong(row.name())
                    : "  " + ink.faint(row.isFolded() ? "... " + row.count("frame") : row.name()))
        .toList();
  }

  private List<String> field(String label, List<String> values) {
    return IntStream.range(0, values.size())
        .mapToObj(
            i -> (i == 0 ? ink.faint("%-13s".formatted(label)) : " ".repeat(13)) + values.get(i))
        .toList();
  }
}

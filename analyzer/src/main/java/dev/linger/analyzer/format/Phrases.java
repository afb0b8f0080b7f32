package dev.linger.analyzer.format;

import dev.linger.analyzer.model.Change;
import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.Finding;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Report;
import dev.linger.analyzer.model.Size;
import dev.linger.events.Category;
import dev.linger.events.Cost;
import dev.linger.events.Part;
import dev.linger.events.Run;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.common.Units;
import dev.linger.events.verdict.describe.LeakText;
import dev.linger.events.verdict.judge.Verdict;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The wording that the text and HTML reports share. */
final class Phrases {
  private static final DateTimeFormatter DATE_AND_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

  private static final int MOST_PARTS = 5;

  private Phrases() {}

  static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static String bytes(long bytes) {
    return bytes < 0 ? "?" : Units.bytes((double) bytes);
  }

  static String signed(long bytes) {
    return (bytes > 0 ? "+" : "") + Units.bytes((double) bytes);
  }

  static String number(long value) {
    return value < 0 ? "?" : String.format(Locale.ROOT, "%,d", value);
  }

  static String count(long count, String noun) {
    String ending = count == 1 ? "" : noun.endsWith("s") ? "es" : "s";
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, ending);
  }

  /** Such as "38 to 44 MB", or "exact". */
  static String interval(Size size, Category category) {
    if (size.low() == size.high()) {
      return category.isEstimated() ? "modelled" : "exact";
    }
    String low = bytes(size.low());
    String high = bytes(size.high());
    String unit = high.substring(high.indexOf(' '));
    return low.replace(unit, "") + " to " + high;
  }

  static String size(Size size, Category category, boolean lowerBound) {
    if (!size.isKnown()) {
      return "size unknown";
    }
    return (lowerBound ? "at least " : category.isEstimated() ? "about " : "")
        + bytes(size.bytes())
        + (size.low() == size.high() ? "" : " (" + interval(size, category) + ")");
  }

  /** The zone of all times in a report: the reader's, as it was at the dump. */
  static ZoneOffset zone(Report report) {
    return ZoneId.systemDefault()
        .getRules()
        .getOffset(Instant.ofEpochMilli(report.leading().dumpedAt()));
  }

  /** A leak's holder, size, rate and limit. In a merged report, it says what it sums. */
  static String headline(Report report, Finding finding) {
    Suspect suspect = finding.suspect();
    int jvms = finding.instances().size();
    return LeakText.title(suspect, report.ownCode())
        + (jvms > 1 ? " over " + jvms + " JVMs" : "")
        + ", "
        + LeakText.trend(suspect, time(report, finding, suspect.trend().since()));
  }

  static String time(Report report, Finding finding, long millis) {
    return LeakText.timeOfDay(report.largestIn(finding).run(), millis, zone(report));
  }

  /** Such as "3 of 4 JVMs leak". */
  static String fleet(Report report) {
    long alike =
        report.instances().stream()
            .filter(jvm -> jvm.assessment().verdict() == report.verdict())
            .count();
    String share = alike + " of " + count(report.instances().size(), "JVM");
    return switch (report.verdict()) {
      case LEAK -> share + (alike == 1 ? " leaks" : " leak");
      case INCONCLUSIVE -> share + (alike == 1 ? " shows" : " show") + " neither a leak nor health";
      case HEALTHY -> share + " show no steady growth above " + bytes(report.floorBytes());
    };
  }

  /** A site's type, after its count where that says more than its bytes. */
  static String type(LiveSite site) {
    return (site.count() < 0 ? "" : number(site.count()) + " x ") + type(site.site());
  }

  static String type(Site site) {
    return site.category() == Category.HEAP
        ? site.type()
        : site.type() + " (" + site.category().label() + ")";
  }

  /** The size with its interval, the type, and what only some kinds of leak have. */
  static String what(Suspect suspect) {
    String line =
        size(Size.of(suspect), suspect.site().category(), suspect.size().lowerBound())
            + (suspect.origin().sites().size() > 1 ? ", the largest part " : ", ")
            + type(suspect.site());
    if (!suspect.origin().library().isEmpty()
        && !suspect.origin().library().equals(suspect.site().type())) {
      line += ", with memory of " + suspect.origin().library();
    }
    if (suspect.size().reservedBytes() >= 0) {
      line += ", " + bytes(suspect.size().reservedBytes()) + " reserved";
    }
    if (suspect.metaspace().loaders() > 0) {
      line +=
          "; %s with %sabout %s of metaspace"
              .formatted(
                  count(suspect.metaspace().loaders(), "class loader"),
                  suspect.metaspace().classes() < 0
                      ? ""
                      : count(suspect.metaspace().classes(), "class") + " and ",
                  bytes(suspect.metaspace().bytes()));
    }
    if (suspect.heldBy().retainedBytes() >= 0) {
      String cut = suspect.heldBy().alsoHeldBy().isEmpty() ? "the holder" : "all of its holders";
      line +=
          "; clearing " + cut + " frees " + bytes(suspect.heldBy().retainedBytes()) + " of heap";
      if (suspect.metaspace().bytes() > 0) {
        line += " and metaspace";
      }
    }
    return line;
  }

  static String jvm(Report report, Instance instance) {
    Run run = instance.run();
    ZoneOffset zone = zone(report);
    return "%s%s, %s%s UTC%s"
        .formatted(
            run.jvm().pid() < 0 ? "" : "pid " + run.jvm().pid() + ", ",
            run.jvm().name(),
            run.elapsed() > 0 ? Units.duration(run.elapsed()) + " recorded until " : "at ",
            DATE_AND_TIME.format(Instant.ofEpochMilli(instance.dumpedAt()).atOffset(zone)),
            zone.equals(ZoneOffset.UTC) ? "" : zone);
  }

  /** One side of a diff, with its length and its floor. */
  static String side(Report report) {
    String name =
        report.isMerged() ? count(report.instances().size(), "JVM") : report.leading().name();
    return "%s (%s), %s recorded%s"
        .formatted(
            word(report.verdict()),
            name,
            (report.isMerged() ? "at least " : "") + Units.duration(shortestRun(report)),
            report.floorBytes() < 0 || report.verdict() == Verdict.INCONCLUSIVE
                ? ""
                : ", with a floor of " + bytes(report.floorBytes()));
  }

  static long shortestRun(Report report) {
    return report.instances().stream().mapToLong(jvm -> jvm.run().elapsed()).min().orElseThrow();
  }

  /** A leak's holder, or else the type. */
  static String subject(Change change) {
    return change.holder().isEmpty() ? type(change.site()) : LeakText.shortName(change.holder());
  }

  static String change(Change change) {
    if (change.beforeCount() >= 0 && change.afterCount() >= 0) {
      return String.format(
          Locale.ROOT,
          "%+,d %s (%,d -> %,d)",
          change.afterCount() - change.beforeCount(),
          change.site().category().label().toLowerCase(Locale.ROOT),
          change.beforeCount(),
          change.afterCount());
    }
    String range = bytes(change.before().bytes()) + " -> " + bytes(change.after().bytes());
    return change.isSized() ? signed(change.bytes()) + " (" + range + ")" : "size unknown";
  }

  static String siteChanges(Diff diff) {
    return "%s changed; %s did not, or only within sampling noise"
        .formatted(count(diff.sites().size(), "site"), diff.unchangedSites());
  }

  static String search(Run run) {
    String effort =
        count(run.rootSearch().objects(), "object")
            + " in "
            + Units.duration(run.rootSearch().millis());
    return switch (run.rootSearch().outcome()) {
      case OFF -> "No search for paths to GC roots was made.";
      case COMPLETE -> "The search for paths was complete: " + effort + ".";
      case OUT_OF_TIME ->
          "The search for paths ran out of time after " + effort + "; raise cutoff.";
      case OUT_OF_SPACE -> "The search for paths ran out of space after " + effort + ".";
      case INCOMPLETE -> "The search for paths was incomplete: " + effort + ".";
    };
  }

  private static String source(Run run) {
    String reason = run.sampling().reason().replaceFirst("\\.$", "");
    return switch (run.sampling().source()) {
          case JVM -> "The samples come from the JVM's own sampler";
          case BYTECODE -> "The samples come from bytecode hooks";
          case OTHER -> "The samples come from a source that this release does not know";
        }
        + (reason.isEmpty() ? "." : ": " + reason + ".");
  }

  /** What the profiler did and what that cost. */
  static List<String> cost(Instance instance) {
    Run run = instance.run();
    if (instance.sampler() == Instance.Sampler.JDK) {
      return List.of("The samples are the JDK's own.");
    }
    return List.of(
        source(run),
        "%s instrumented, %s left unchanged; a sample stands for about %s."
            .formatted(
                count(run.sampling().instrumentedClasses(), "class"),
                run.sampling().failedClasses(),
                bytes(run.sampling().resolution())),
        search(run),
        run.profilerCpuTime() < 0
            ? "The CPU time of Linger's own threads is not known."
            : "Linger's own threads took "
                + Units.duration(run.profilerCpuTime())
                + " of CPU time"
                + searches(instance.costs())
                + ".");
  }

  private static String searches(List<Cost> costs) {
    return costs.stream()
        .map(
            cost ->
                "%s in %s %s"
                    .formatted(
                        Units.duration(cost.cpuTime()),
                        number(cost.searches()) + (cost.searches() == 1 ? " search" : " searches"),
                        switch (cost.purpose()) {
                          case WATCH -> "to watch";
                          case INVESTIGATION -> "to investigate growth";
                          case DUMP -> "for dumps";
                        }))
        .reduce((one, other) -> one + ", " + other)
        .map(all -> ", with " + all)
        .orElse("");
  }

  /** The largest holders of a leak that lies in several, one to a line. */
  static List<String> parts(Suspect suspect) {
    List<Part> parts = suspect.heldBy().parts();
    int shown = parts.size() > MOST_PARTS ? MOST_PARTS - 1 : parts.size();
    List<String> lines = new ArrayList<>();
    for (Part part : parts.subList(0, shown)) {
      lines.add(
          "%7s  %s%s"
              .formatted(
                  bytes(part.liveBytes()),
                  part.holder().isEmpty() ? "memory with no known holder" : part.holder(),
                  part.entries() > 1 ? " (" + number(part.entries()) + " entries)" : ""));
    }
    if (shown < parts.size()) {
      long rest = parts.stream().skip(shown).mapToLong(Part::liveBytes).sum();
      lines.add("%7s  in %s more".formatted(bytes(rest), parts.size() - shown));
    }
    return lines;
  }

  /** The fastest growth that may yet be a leak. */
  static Optional<String> doubt(Report report) {
    return report.undecided().stream()
        .filter(
            other ->
                !other.finding().suspect().holder().isEmpty()
                    || !other.finding().suspect().site().stack().isEmpty())
        .findFirst()
        .map(other -> growing(report, other));
  }

  /** Says so if a leak of the earlier report still grows in the later one. */
  static Optional<String> unfixed(Diff diff) {
    return diff.unfixed().stream()
        .map(
            leak ->
                "%s still grows, and has %s"
                    .formatted(
                        subject(leak),
                        leak.afterCount() > 0
                            ? number(leak.afterCount())
                                + " "
                                + leak.site().category().label().toLowerCase(Locale.ROOT)
                            : bytes(leak.after().bytes())))
        .findFirst();
  }

  /** Such as "Cache.entries gained 3 MB since 09:41, and now grows 200 KB/min". */
  static String growing(Report report, Report.Growing other) {
    Suspect suspect = other.finding().suspect();
    String name =
        suspect.holder().isEmpty()
            ? (suspect.site().category() == Category.DESCRIPTOR ? "Descriptors " : "Memory ")
                + LeakText.origin(suspect, report.ownCode())
            : LeakText.shortName(suspect.holder());
    boolean counted =
        suspect.size().count() > 0
            && (suspect.liveBytes() < 0 || suspect.site().category() == Category.DESCRIPTOR);
    long rate = suspect.trend().bytesPerSecond();
    return name
        + " gained "
        + (counted ? number(suspect.size().count()) : bytes(suspect.liveBytes()))
        + " since "
        + time(report, other.finding(), suspect.trend().since())
        + (rate > 0 && !counted ? ", and now grows " + bytes(60 * rate) + "/min" : "");
  }
}

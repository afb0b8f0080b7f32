package dev.linger.analyzer.format;

import dev.linger.analyzer.model.Change;
import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import dev.linger.analyzer.model.Size;
import dev.linger.events.Category;
import dev.linger.events.RootPath;
import dev.linger.events.Run;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The wording that the text and HTML reports share. */
final class Phrases {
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

  static String headline(Suspect suspect) {
    String line = size(Size.of(suspect), suspect.site().category(), suspect.lowerBound());
    if (suspect.growthBytesPerSecond() >= 0) {
      line += ", growing " + bytes(suspect.growthBytesPerSecond() * 60) + "/min";
    }
    if (suspect.secondsUntilFull() >= 0) {
      line +=
          ", "
              + suspect.limit()
              + " full in about "
              + Units.duration(suspect.secondsUntilFull() * 1000);
    }
    return line;
  }

  static String type(Site site) {
    return site.category() == Category.HEAP
        ? site.type()
        : site.type() + " (" + site.category().label() + ")";
  }

  /** The type, with what only some kinds of leak have. */
  static String what(Suspect suspect) {
    String line = type(suspect.site());
    if (suspect.reservedBytes() >= 0) {
      line += ", " + bytes(suspect.reservedBytes()) + " reserved";
    }
    if (suspect.loaders() > 0) {
      line +=
          "; %s with %s and about %s of metaspace"
              .formatted(
                  count(suspect.loaders(), "class loader"),
                  count(suspect.classes(), "class"),
                  bytes(suspect.metaspaceBytes()));
    }
    return line;
  }

  /** The folded path, or one line on why there is none. */
  static List<String> holder(Site site, @Nullable RootPath path) {
    if (path == null || path.foldedLines().isEmpty()) {
      return List.of(
          site.category().isNative() ? "no Java object is known to own it" : "no path was found");
    }
    List<String> lines = new ArrayList<>(path.foldedLines());
    if (path.soft()) {
      lines.set(0, lines.get(0) + " (through a soft reference)");
    }
    return lines;
  }

  static String jvm(Instance instance) {
    Run run = instance.run();
    return "%s%s, %s recorded"
        .formatted(
            run.pid() < 0 ? "" : "pid " + run.pid() + ", ",
            run.jvm(),
            Units.duration(run.elapsed()));
  }

  /** One side of a diff. */
  static String side(Report report) {
    String name =
        report.isMerged() ? count(report.instances().size(), "JVM") : report.leading().name();
    return word(report.verdict()) + " (" + name + ")";
  }

  static String change(Change change) {
    String range = bytes(change.before().bytes()) + " -> " + bytes(change.after().bytes());
    return change.isSized() ? signed(change.bytes()) + " (" + range + ")" : "size unknown";
  }

  static String siteChanges(Diff diff) {
    return "%s changed; %s did not, or only within sampling noise"
        .formatted(count(diff.sites().size(), "site"), diff.unchangedSites());
  }

  static String search(Run run) {
    String effort =
        count(run.searchedObjects(), "object") + " in " + Units.duration(run.searchTime());
    return switch (run.search()) {
      case OFF -> "No search for paths to GC roots was made.";
      case COMPLETE -> "The search for paths was complete: " + effort + ".";
      case OUT_OF_TIME ->
          "The search for paths ran out of time after " + effort + "; raise cutoff.";
      case OUT_OF_SPACE -> "The search for paths ran out of space after " + effort + ".";
      case INCOMPLETE -> "The search for paths ended early, after " + effort + ".";
    };
  }

  /** What the profiler did and what that cost. */
  static List<String> cost(Instance instance) {
    Run run = instance.run();
    if (instance.sampler() == Instance.Sampler.JDK) {
      return List.of("The samples are the JDK's own.");
    }
    return List.of(
        "%s instrumented, %s left unchanged; a sample stands for about %s."
            .formatted(
                count(run.instrumentedClasses(), "class"),
                run.failedClasses(),
                bytes(run.resolution())),
        search(run),
        run.profilerCpuTime() < 0
            ? "The CPU time of Linger's own threads is not known."
            : "Linger's own threads took "
                + Units.duration(run.profilerCpuTime())
                + " of CPU time.");
  }
}

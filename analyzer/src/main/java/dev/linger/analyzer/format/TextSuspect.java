package dev.linger.analyzer.format;

import dev.linger.analyzer.model.Finding;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One suspect in at most 24 lines. The application's frames are marked, and the JDK's folded. */
final class TextSuspect {
  private static final int PATH_LINES = 9;
  private static final int STACK_LINES = 6;
  private static final int NAMED_INSTANCES = 4;

  private final Ink ink;

  TextSuspect(Ink ink) {
    this.ink = ink;
  }

  List<String> of(String label, Finding finding, int jvms) {
    Suspect suspect = finding.suspect();
    List<String> lines = new ArrayList<>();
    lines.add(label + "  " + ink.strong(Phrases.headline(suspect)));
    lines.addAll(origin(suspect.site(), suspect.path()));
    lines.addAll(field("type", List.of(Ink.inert(Phrases.what(suspect)))));
    if (jvms > 1) {
      lines.addAll(field("found in", List.of(Ink.inert(instances(finding, jvms)))));
    }
    lines.addAll(field("evidence", suspect.evidence().stream().map(Ink::inert).toList()));
    lines.addAll(field("fingerprint", List.of(Ink.inert(suspect.fingerprint()))));
    return lines;
  }

  /** What holds a site's memory, and where it is allocated. */
  List<String> origin(Site site, @Nullable RootPath path) {
    List<String> lines = new ArrayList<>(field("held by", path(Phrases.holder(site, path))));
    lines.addAll(field("made at", stack(site, STACK_LINES)));
    return lines;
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

  /**
   * A long path loses the JDK's links first, then those after the root: the holder is near the end.
   */
  private List<String> path(List<String> links) {
    List<String> lines = new ArrayList<>();
    for (String link : links) {
      boolean platform = Site.isPlatform(link);
      String text = platform ? ink.faint(link) : ink.strong(link);
      if (lines.isEmpty()) {
        lines.add(text);
      } else if (!platform || links.size() <= PATH_LINES) {
        lines.add("-> " + text);
      }
    }
    if (lines.size() > PATH_LINES) {
      List<String> middle = lines.subList(1, lines.size() - PATH_LINES + 2);
      String gap = ink.faint("   ... " + Phrases.count(middle.size(), "link"));
      middle.clear();
      middle.add(gap);
    }
    return lines;
  }

  /** The allocating frame, then from the first frame of the application on. */
  List<String> stack(Site site, int most) {
    List<String> frames = site.stack();
    if (frames.isEmpty()) {
      return List.of(ink.faint("no stack was recorded"));
    }
    int caller = frames.indexOf(site.caller());
    List<String> lines = new ArrayList<>();
    int next = 0;
    while (next < frames.size() && lines.size() < most) {
      int from = next;
      int own =
          IntStream.range(Math.max(from, caller), frames.size())
              .filter(i -> !Site.isPlatform(frames.get(i)))
              .findFirst()
              .orElse(from);
      if (from > 0 && own > from) {
        lines.add(ink.faint("  ... " + Phrases.count(own - from, "frame")));
        next = own;
      } else {
        String frame = frames.get(next++);
        boolean picked = own == from && !Site.isPlatform(frame);
        lines.add(picked ? "* " + ink.strong(frame) : "  " + ink.faint(frame));
      }
    }
    return lines;
  }

  private List<String> field(String label, List<String> values) {
    return IntStream.range(0, values.size())
        .mapToObj(
            i -> (i == 0 ? ink.faint("%-13s".formatted(label)) : " ".repeat(13)) + values.get(i))
        .toList();
  }
}

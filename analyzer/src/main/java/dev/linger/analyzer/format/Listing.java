package dev.linger.analyzer.format;

import dev.linger.events.OwnCode;
import dev.linger.events.RootPath;
import dev.linger.events.Site;
import dev.linger.events.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Decides which lines of a stack or a path are shown, folded and marked, for text and HTML. */
final class Listing {
  /** Stands where the agent left out the middle of a deep stack. */
  private static final String GAP = "...";

  private static final int LONGEST_WHOLE_PATH = 5;
  private static final int LONGEST_UNFOLDED_PATH = 9;

  /** One name, or a run of several that is folded. Only a single name is ever marked. */
  record Row(List<String> names, boolean marked) {
    boolean isFolded() {
      return names.size() > 1;
    }

    String name() {
      return names.get(0);
    }

    /** Such as "19 frames". */
    String count(String noun) {
      long known = names.stream().filter(name -> !name.equals(GAP)).count();
      return (known < names.size() ? "over " : "") + Phrases.count(known, noun);
    }
  }

  private Listing() {}

  /** The allocating frame and the user's frames. */
  static List<Row> briefStack(Site site, OwnCode own) {
    return stack(site, own, index -> false);
  }

  /** The same with the first frame outside the JDK, and the library method that the user called. */
  static List<Row> stack(Site site, OwnCode own) {
    List<String> frames = site.stack();
    int caller = frames.indexOf(site.caller());
    int called = own.frameOf(site).map(frames::indexOf).orElse(0) - 1;
    return stack(site, own, i -> i == caller || (i == called && isOutsideJdk(frames.get(i))));
  }

  /** A stack that has none of the user's frames shows all that are outside the JDK. */
  private static List<Row> stack(Site site, OwnCode own, IntPredicate alsoShown) {
    List<String> frames = site.stack();
    int caller = frames.indexOf(site.caller());
    IntPredicate outside = i -> i >= caller && isOutsideJdk(frames.get(i));
    IntPredicate marked = own.isKnown() ? i -> own.contains(frames.get(i)) : outside;
    IntPredicate shown = own.frameOf(site).isPresent() ? marked : outside;
    return rows(frames, shown.or(alsoShown).or(i -> i == 0), marked);
  }

  /** Whether to stress a name: it is the user's or, if their code is not known, not the JDK's. */
  static boolean isStressed(String name, OwnCode own) {
    return own.isKnown()
        ? own.contains(name.replaceFirst("^(static|thread local) ", ""))
        : isOutsideJdk(name);
  }

  private static boolean isOutsideJdk(String name) {
    return !Site.isPlatform(name) && !Site.isNativeFrame(name) && !name.equals(GAP);
  }

  /**
   * A path with its holder marked, or one line on why there is none. A long one loses the steps
   * inside collections, and then all but its root, its end and the links around the holder.
   */
  static List<Row> path(Site site, @Nullable RootPath path, String holder) {
    if (path == null || path.foldedLines().isEmpty()) {
      String why =
          site.category().isNative() ? "no Java object is known to own it" : "no path was found";
      return List.of(new Row(List.of(why), false));
    }
    return path(path, holder);
  }

  static List<Row> path(RootPath path, String holder) {
    List<String> links = new ArrayList<>(path.foldedLines());
    if (links.size() > LONGEST_WHOLE_PATH) {
      path.steps().stream()
          .filter(step -> step.role() == Step.Role.INSIDE && !step.name().equals(holder))
          .forEach(step -> links.subList(1, links.size()).remove(step.text()));
    }
    int mark = indexOf(holder, links);
    if (path.soft() && !links.isEmpty()) {
      links.set(0, links.get(0) + " (through a soft reference)");
    }
    int last = links.size() - 1;
    int near = mark < 0 ? last - 2 : mark;
    return rows(
        links,
        i ->
            links.size() <= LONGEST_UNFOLDED_PATH
                || i == 0
                || i == last
                || (i >= near - 3 && i <= near + 1),
        i -> i == mark);
  }

  /** A second holder, with the rest of its path folded. */
  static List<Row> secondHolder(RootPath path) {
    List<String> links = path.foldedLines();
    int mark = indexOf(path.holder(), links);
    return rows(links, i -> i == mark, i -> i == mark);
  }

  /** A holder is named without "static", and without the numbers in threads' and lambdas' names. */
  private static int indexOf(String holder, List<String> links) {
    List<String> names = links.stream().map(link -> link.replaceFirst("^static ", "")).toList();
    return names.contains(holder)
        ? names.lastIndexOf(holder)
        : names.stream().map(Listing::withoutNumbers).toList().lastIndexOf(withoutNumbers(holder));
  }

  private static String withoutNumbers(String name) {
    return name.replaceAll("[/.+]0x\\p{XDigit}+|[\\d#]", "");
  }

  private static List<Row> rows(List<String> names, IntPredicate shown, IntPredicate marked) {
    List<Row> rows = new ArrayList<>();
    int end;
    for (int start = 0; start < names.size(); start = end) {
      end = start + 1;
      while (!shown.test(start) && end < names.size() && !shown.test(end)) {
        end++;
      }
      rows.add(new Row(names.subList(start, end), end == start + 1 && marked.test(start)));
    }
    return rows;
  }
}

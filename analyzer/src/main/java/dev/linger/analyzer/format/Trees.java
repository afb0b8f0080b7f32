package dev.linger.analyzer.format;

import dev.linger.analyzer.model.Finding;
import dev.linger.analyzer.model.LiveSite;
import dev.linger.analyzer.model.Report;
import dev.linger.events.HeapTotal;
import dev.linger.events.Holder;
import dev.linger.events.OwnCode;
import dev.linger.events.Site;
import dev.linger.events.Suspect;
import dev.linger.events.verdict.describe.LeakText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The data of the page's zoomable trees. A branch is a list of indexes into one table of names,
 * since most names come many times.
 */
final class Trees {
  private final Map<String, Integer> names = new LinkedHashMap<>();
  private final List<Object> branches = new ArrayList<>();

  private Trees() {}

  /** What the template needs to show a tree. */
  static Object view(String tree, String name, String searchId, boolean foldable) {
    return Map.of("tree", tree, "treeName", name, "searchId", searchId, "foldable", foldable);
  }

  /** Live memory by stack. */
  static Object flame(Report report) {
    Set<Site> leaking = new HashSet<>();
    for (Finding finding : report.suspects()) {
      for (Finding.Occurrence occurrence : finding.occurrences()) {
        leaking.add(occurrence.suspect().site());
        leaking.addAll(occurrence.suspect().origin().sites());
      }
    }
    Trees tree = new Trees();
    for (LiveSite site : report.sites()) {
      tree.add(
          Collapsed.frames(site.site()),
          Collapsed.value(report, site),
          leaking.contains(site.site()));
    }
    return tree.data(report.hasSizes() ? "bytes" : "samples", report.ownCode());
  }

  /** The heap by path, with each holder's commonest types below it. */
  static Object holders(Report report, HeapTotal total) {
    List<String> leaking =
        report.leading().assessment().suspects().stream().map(Suspect::holder).toList();
    Trees tree = new Trees();
    long unlisted = total.liveBytes();
    for (Holder holder : report.leading().holders()) {
      boolean leaks = leaking.contains(holder.name());
      List<String> path = holder.path().foldedLines();
      long rest = holder.liveBytes();
      for (TypeShare type : TypeShare.of(holder)) {
        List<String> branch = new ArrayList<>(path);
        branch.add(type.name());
        tree.add(branch, Math.min(rest, type.bytes()), leaks);
        rest -= Math.min(rest, type.bytes());
      }
      tree.add(path, rest, leaks);
      unlisted -= holder.liveBytes();
    }
    tree.add(List.of("smaller holders"), unlisted, false);
    return tree.data("bytes", report.ownCode());
  }

  private void add(List<String> branch, long value, boolean suspect) {
    if (value > 0) {
      List<Integer> indexes =
          branch.stream().map(name -> names.computeIfAbsent(name, key -> names.size())).toList();
      branches.add(
          new Json().put("names", indexes).put("value", value).put("suspect", suspect).members());
    }
  }

  private Object data(String unit, OwnCode own) {
    List<?> table =
        JsonReport.each(
            List.copyOf(names.keySet()),
            name ->
                new Json()
                    .put("name", Ink.inert(name))
                    .put("label", Ink.inert(LeakText.shortName(name)))
                    .put("own", Listing.isStressed(name, own)));
    return new Json().put("unit", unit).put("names", table).put("branches", branches).members();
  }
}

package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import dev.linger.analyzer.model.Change;
import dev.linger.analyzer.model.Diff;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A diff for a terminal. */
final class TextDiff {
  private TextDiff() {}

  static String of(Diff diff, Ink ink, int top) {
    List<String> lines = new ArrayList<>();
    Phrases.unfixed(diff)
        .ifPresent(leak -> lines.add(ink.bad("NOT FIXED") + "  " + ink.strong(leak)));
    lines.add(ink.strong("before  ") + inert(Phrases.side(diff.before())));
    lines.add(ink.strong("after   ") + inert(Phrases.side(diff.after())));
    diff.notes().forEach(note -> lines.add("  " + inert(note)));
    TextSuspect suspects = new TextSuspect(ink, diff.ownCode());
    for (Change leak : diff.suspects()) {
      lines.add("");
      lines.add(title(diff.isLeak(leak) ? "LEAK " : "GROWTH ", leak, ink));
      lines.addAll(suspects.origin(leak.site(), leak.path(), leak.holder()));
      lines.add(ink.faint("fingerprint  ") + inert(leak.fingerprint()));
    }
    lines.add("");
    lines.add(ink.strong(Phrases.siteChanges(diff)));
    for (Change site : diff.sites().stream().limit(top).toList()) {
      lines.add("  " + title("", site, ink));
      suspects.briefStack(site.site()).forEach(frame -> lines.add("    " + frame));
    }
    if (diff.sites().size() > top) {
      lines.add(ink.faint("  ... " + (diff.sites().size() - top) + " more; raise --top"));
    }
    return String.join("\n", lines) + "\n";
  }

  private static String title(String prefix, Change change, Ink ink) {
    String label = prefix + Phrases.word(change.trend()).toUpperCase(Locale.ROOT);
    String painted =
        switch (change.trend()) {
          case APPEARED, GREW -> ink.bad(label);
          case SHRANK, VANISHED -> ink.good(label);
          case UNCHANGED, UNKNOWN -> ink.unsure(label);
        };
    return painted + "  " + inert(Phrases.change(change) + "  " + Phrases.subject(change));
  }
}

package dev.linger.analyzer.format;

import static dev.linger.analyzer.format.Ink.inert;

import dev.linger.analyzer.model.Change;
import dev.linger.analyzer.model.Diff;
import dev.linger.events.OwnCode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A diff as a page. */
final class HtmlDiff {
  private HtmlDiff() {}

  static String of(Diff diff) {
    String after = Phrases.word(diff.after().verdict());
    OwnCode own = diff.ownCode();
    Optional<String> unfixed = Phrases.unfixed(diff);
    return new Page()
        .text("label", unfixed.isPresent() ? "Not fixed" : "Diff")
        .text(
            "title",
            unfixed.orElse(Phrases.word(diff.before().verdict()) + " before, " + after + " after"))
        .text("verdict", unfixed.isPresent() ? "leak" : after)
        .text("before", Phrases.side(diff.before()))
        .text("after", Phrases.side(diff.after()))
        .texts("remarks", diff.notes())
        .put("suspects", diff.suspects().stream().map(leak -> leak(diff, leak, own)).toList())
        .text("siteChanges", Phrases.siteChanges(diff))
        .put("sites", diff.sites().stream().map(site -> change(site, own)).toList())
        .render("diff.mustache");
  }

  private static Map<String, Object> leak(Diff diff, Change leak, OwnCode own) {
    Map<String, Object> view = change(leak, own);
    view.put("kind", diff.isLeak(leak) ? "Leak" : "Growth");
    return view;
  }

  private static Map<String, Object> change(Change change, OwnCode own) {
    Map<String, Object> view =
        HtmlOrigin.of(change.site(), change.path(), change.holder(), List.of(), List.of(), own);
    view.put("subject", inert(Phrases.subject(change)));
    view.put("size", Phrases.change(change));
    view.put("aside", Phrases.word(change.trend()));
    view.put("fingerprint", inert(change.fingerprint()));
    return view;
  }
}

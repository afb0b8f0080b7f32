package dev.linger.analyzer.format;

import dev.linger.analyzer.model.Change;
import dev.linger.analyzer.model.Diff;
import dev.linger.analyzer.model.Instance;
import dev.linger.analyzer.model.Report;
import dev.linger.events.OwnCode;

/** A diff for scripts. */
final class JsonDiff {
  private JsonDiff() {}

  static String of(Diff diff) {
    return new Json()
        .put("schema", JsonReport.SCHEMA)
        .put("before", side(diff.before()).members())
        .put("after", side(diff.after()).members())
        .put("notes", diff.notes())
        .put(
            "suspects",
            JsonReport.each(
                diff.suspects(),
                change -> change(change, diff.ownCode()).put("leak", diff.isLeak(change))))
        .put("sites", JsonReport.each(diff.sites(), change -> change(change, diff.ownCode())))
        .put("unchangedSites", diff.unchangedSites())
        .pretty();
  }

  private static Json side(Report report) {
    return new Json()
        .put("verdict", Phrases.word(report.verdict()))
        .put("instances", report.instances().stream().map(Instance::name).toList())
        .figure("elapsedMillis", Phrases.shortestRun(report))
        .figure("floorBytes", report.floorBytes());
  }

  private static Json change(Change change, OwnCode own) {
    return JsonReport.shape(change.site(), change.path(), change.after(), null)
        .put("change", Phrases.word(change.trend()))
        .put("fingerprint", change.fingerprint())
        .figure("beforeBytes", change.before().bytes())
        .figure("beforeBytesLow", change.before().low())
        .figure("beforeBytesHigh", change.before().high())
        .text("holder", change.holder())
        .put("ownFrame", own.frameOf(change.site()).orElse(null))
        .figure("beforeCount", change.beforeCount())
        .figure("count", change.afterCount())
        .put("deltaBytes", change.isSized() ? change.bytes() : null);
  }
}
